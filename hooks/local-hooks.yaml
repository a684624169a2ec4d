# For a skillctl that has no git source: the hooks of .pre-commit-hooks.yaml, run from PATH.
- id: skillctl
  name: skillctl screen, check and eval
  entry: skillctl hook
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
- id: skillctl-screen
  name: skillctl screen
  entry: skillctl screen --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
- id: skillctl-check
  name: skillctl check
  entry: skillctl check --staged
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
- id: skillctl-eval
  name: skillctl eval
  entry: skillctl eval --staged
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
