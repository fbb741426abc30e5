name: mast
version: "1"
credit: >-
  Modes and categories are those of Cemri et al., Why Do Multi-Agent LLM Systems Fail? (arXiv:2503.13657).
  The definitions are trajstat's.
multi_label: true
categories:
  - {id: FC1, title: System design}
  - {id: FC2, title: Inter-agent misalignment}
  - {id: FC3, title: Task verification}
modes:
  - id: disobey_task_specification
    title: Task specification disobeyed
    category: FC1
    definition: An agent broke a requirement or constraint that the task states.
  - id: disobey_role_specification
    title: Role specification disobeyed
    category: FC1
    definition: An agent stepped outside the role it was given, or did another agent's job.
  - id: step_repetition
    title: Steps repeated
    category: FC1
    definition: Work that was already finished was done again for no reason.
  - id: loss_of_conversation_history
    title: History lost
    category: FC1
    definition: An agent lost recent context and went on from an earlier state of the exchange.
  - id: unaware_of_termination_conditions
    title: Stopping condition missed
    category: FC1
    definition: The agents did not recognise that the condition for stopping was met, and carried on.
  - id: conversation_reset
    title: Conversation reset
    category: FC2
    definition: A dialogue started over without cause, and what it had reached was dropped.
  - id: fail_to_ask_for_clarification
    title: No clarification asked
    category: FC2
    definition: An agent acted on unclear or incomplete information where it should have asked.
  - id: task_derailment
    title: Task derailed
    category: FC2
    definition: The work drifted from the task's goal to something that does not serve it.
  - id: information_withholding
    title: Information withheld
    category: FC2
    definition: An agent knew something that another needed for its decision, and did not pass it on.
  - id: ignored_other_agents_input
    title: Input ignored
    category: FC2
    definition: An agent passed over what another had told or advised it.
  - id: reasoning_action_mismatch
    title: Action unlike reasoning
    category: FC2
    definition: What an agent did contradicts what it had just concluded or said it would do.
  - id: premature_termination
    title: Ended too early
    category: FC3
    definition: The run or an exchange ended before its goal was met or the needed facts were shared.
  - id: no_or_incomplete_verification
    title: Check missing or partial
    category: FC3
    definition: A result was not checked, or checked only in part, so that errors could pass unseen.
  - id: incorrect_verification
    title: Check wrong
    category: FC3
    definition: A result was checked, and the check itself was wrong or came to the wrong conclusion.
