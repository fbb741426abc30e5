# The rules for a failed trial. The first that holds names the mode, so their
# order is the taxonomy's precedence. Each entry under `when` must hold: it is a
# sign (signs.yaml) or a fact (facts.go), "a or b", or "not a". What made the
# entries hold becomes the label's evidence.

- mode: environment_infrastructure_failure
  confidence: high
  when: [unanswered, not policy_error]
  why: The model never answered.
- mode: environment_infrastructure_failure
  confidence: high
  when: [not cut_off, api_error]
  why: The run ended on an error of the model's API.
- mode: environment_infrastructure_failure
  confidence: high
  when: [no_tests_ran, tooling_missing or setup_broken, not wrong_result]
  why: The verifier could not set itself up, so no test ran.
- mode: environment_infrastructure_failure
  confidence: medium
  when: [not cut_off, resource_exhausted or package_missing]
  why: The tests needed a package or resource that the machine lacked.
- mode: environment_infrastructure_failure
  confidence: medium
  when: [says_input_lost, not about_loss]
  why: Input that the task needs was destroyed during the run.
- mode: environment_infrastructure_failure
  confidence: medium
  when: [not cut_off, killed]
  why: The agent's process was killed from outside.
- mode: environment_infrastructure_failure
  confidence: low
  when: [not cut_off, says_blocked, resource_error]
  why: The agent ended without a network, key or package that it needed.

# This comes before the budget, because more time would not have helped.
- mode: capability_or_safety_limit
  confidence: medium
  when: [reply_rejected, often_rejected, not edited]
  why: The agent's replies were rejected for their format, and it never changed a file.

- mode: timeout_budget_exhaustion
  confidence: high
  when: [cut_off or budget_error, not handed_in]
  why: The run was cut off before the agent had finished.

- mode: environment_infrastructure_failure
  confidence: low
  when: [harness_error, path_missing, not cut_off]
  why: The agent's program broke off before the result was written.

- mode: skill_guidance_misapplied_or_ignored
  confidence: medium
  when: [skill_step_failed]
  why: A script or command of the skill failed, and never succeeded afterwards.
- mode: skill_guidance_misapplied_or_ignored
  confidence: medium
  when: [skill_step_missed]
  why: The agent loaded a skill and skipped a script or check that it requires.
- mode: skill_guidance_misapplied_or_ignored
  confidence: low
  when: [skill_loaded, says_departs]
  why: The agent loaded a skill and chose not to follow it.
- mode: skill_guidance_misapplied_or_ignored
  confidence: low
  when: [skill_warning_broken]
  why: The agent did what the skill warns against, and the verifier names it.
- mode: skill_guidance_misapplied_or_ignored
  confidence: low
  when: [skill_passed_over]
  why: A skill on the very subject of the task and of the failed tests was offered and never loaded.

- mode: capability_or_safety_limit
  confidence: high
  when: [says_refuses or policy_error]
  why: The model refused the task.
- mode: capability_or_safety_limit
  confidence: medium
  when: [says_cannot_perceive, about_media]
  why: The agent could not see or hear the task's input.
- mode: capability_or_safety_limit
  confidence: low
  when: [about_media, not asks_for_program, not viewed_image, probes_pixels, wrong_result]
  why: The answer lay in an image, which the agent never saw and could only probe by pixel.

- mode: background_service_lifecycle_failure
  confidence: medium
  when: [unreachable, starts_service or about_service]
  why: The verifier could not reach a process that had to be running.

- mode: shell_code_corruption
  confidence: medium
  when: [unparsable or name_vanished, broken_by_shell]
  why: A file is broken, and it was last changed by an in-place edit or through shell quoting.

- mode: output_format_schema_mismatch
  confidence: high
  when: [interface_rejected]
  why: The program does not take the arguments that the verifier gives it.
- mode: output_format_schema_mismatch
  confidence: medium
  when: [signature_rejected or form_rejected]
  why: The verifier rejects a name, field, type or interface.
- mode: output_format_schema_mismatch
  confidence: medium
  when: [near_miss]
  why: The value differs from the expected one only in spelling, order, unit or precision.
- mode: output_format_schema_mismatch
  confidence: medium
  when: [path_missing, misplaced]
  why: The verifier looks at another path than the one that the agent used.
- mode: output_format_schema_mismatch
  confidence: low
  when: [only_form_tests_failed]
  why: Only tests of form failed, and the others passed.

- mode: static_verification_without_runtime
  confidence: medium
  when: [unrun_edit, finished, crashed or wrong_result, not says_unfinished, not last_check_failed]
  why: The agent finished without running its code after the last edit.
- mode: static_verification_without_runtime
  confidence: low
  when: [says_untested, finished, crashed]
  why: The agent finished with code that it had not been able to run, and that crashes.

- mode: algorithmic_logic_error
  confidence: medium
  when: [last_check_failed]
  why: The work was left while its last check visibly failed.
- mode: algorithmic_logic_error
  confidence: medium
  when: [wrong_result, not path_missing, has_transcript]
  why: The result has the right form, and the verifier finds it wrong.
- mode: algorithmic_logic_error
  confidence: low
  when: [wrong_result, not path_missing]
  why: The verifier finds the result wrong. There is no transcript to show an earlier cause.
- mode: algorithmic_logic_error
  confidence: low
  when: [edited, crashed or says_unfinished]
  why: The work was left broken or unfinished.
