inputs:
    - jobs
pass_at: 1
cluster: task
seed: 1
judge: rules
reference: people
taxonomy: skills@1
