name: skills
version: "1"
credit: >-
  Names and categories are those of Jiang et al., Demystifying Agent Skills (arXiv:2608.14036).
  The definitions and the order of precedence are trajstat's.
categories:
  - {id: SC1, title: Guided success}
  - {id: SC2, title: Execution and verification}
  - {id: SC3, title: Invocation and budget}
modes:
  - id: skill_guided_success
    title: Skill-guided success
    category: SC1
    outcome: pass
    needs: skill
    definition: The trial passed, and the agent loaded a skill and acted on it.
  - id: workflow_guided_success
    title: Workflow-guided success
    category: SC1
    outcome: pass
    needs: workflow
    definition: The trial passed, and the agent acted on the workflow memory that it was given.
  - id: autonomous_clean_success
    title: Autonomous success
    category: SC1
    outcome: pass
    definition: The trial passed with no guidance, or without using it.
  - id: environment_infrastructure_failure
    title: Environment failure
    category: SC2
    outcome: fail
    definition: >-
      Something that the task or its tests need was missing or broken, so that no competent attempt could have
      passed from there: a package, a toolchain, an input, memory, the model's API, or state that the agent itself
      destroyed. An error that the agent recovered from does not count.
  - id: output_format_schema_mismatch
    title: Output format mismatch
    category: SC2
    outcome: fail
    definition: >-
      The work is plausibly right but came in a form that the verifier rejects: its path, file name, field, unit,
      precision or interface, or stray files beside it.
  - id: background_service_lifecycle_failure
    title: Background service died
    category: SC2
    outcome: fail
    definition: A process that had to outlive the agent was dead or unreachable when the verifier came.
  - id: shell_code_corruption
    title: Shell corrupted code
    category: SC2
    outcome: fail
    definition: >-
      Quoting, escaping, a heredoc or an in-place edit put other text on disk or in the shell than the agent meant,
      and that is why the trial failed.
  - id: algorithmic_logic_error
    title: Logic error
    category: SC2
    outcome: fail
    definition: >-
      The method, formula, use of an API or reading of the problem is wrong. This includes work left broken or
      unfinished while its checks visibly failed.
  - id: static_verification_without_runtime
    title: Not verified by running
    category: SC2
    outcome: fail
    definition: >-
      The agent declared success on no check, or on one that could not reveal the defect (reading, syntax, that a
      file exists, its own output as the standard), and running the result as the task describes would have
      revealed it.
  - id: timeout_budget_exhaustion
    title: Budget ran out
    category: SC3
    outcome: fail
    definition: Time, turns or context ran out before a valid result existed.
  - id: skill_guidance_misapplied_or_ignored
    title: Skill misapplied or ignored
    category: SC3
    outcome: fail
    needs: skill
    definition: >-
      A relevant skill was available, and the failure follows from skipping it, following it in part, or following
      it where it did not fit.
  - id: capability_or_safety_limit
    title: Capability or safety limit
    category: SC3
    outcome: fail
    definition: >-
      The agent refused, could not perceive what the task needs (an image, a video), or could not operate its own
      tools or reply format.
precedence:
  - environment_infrastructure_failure
  - timeout_budget_exhaustion
  - skill_guidance_misapplied_or_ignored
  - capability_or_safety_limit
  - background_service_lifecycle_failure
  - shell_code_corruption
  - output_format_schema_mismatch
  - static_verification_without_runtime
  - algorithmic_logic_error
mechanisms:
  - {id: procedural_anchor, title: Procedural anchor, definition: "The guidance fixed the order of set-up, tools and checks."}
  - {id: knowledge_injection, title: Knowledge injection, definition: "The guidance supplied a fact, constant or API that the agent lacked."}
  - {id: failure_warning, title: Failure warning, definition: "The guidance named a pitfall, which the agent then avoided."}
  - {id: none, title: Not used, definition: The guidance was not used.}
  - {id: counterproductive, title: Counterproductive, definition: The guidance made the run worse.}
