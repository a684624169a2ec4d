# All but the last read the index themselves: pre-commit passes no deleted file, and leaves untracked ones in view.
- id: skillctl
  name: skillctl screen, check and eval
  description: The next three hooks in one process, which takes about half their time.
  entry: skillctl hook
  language: python
  pass_filenames: false
  always_run: true
  # pre-commit hides what a passing hook says, and this one speaks only of warnings and of the skills that it judged.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillctl-screen
  name: skillctl screen
  description: Keep secrets, transcripts and poor evidence out of skills and receipts.
  entry: skillctl screen --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillctl-check
  name: skillctl check
  description: Validate the skills that the commit touches, and find the references that it leaves stale.
  entry: skillctl check --staged
  language: python
  pass_filenames: false
  always_run: true
  # pre-commit hides what a passing hook says, and a reference that may be stale is only a warning.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillctl-eval
  name: skillctl eval
  description: Run the holdouts of the skills that the commit touches. Never calls a model.
  entry: skillctl eval --staged
  language: python
  pass_filenames: false
  always_run: true
  # pre-commit hides what a passing hook says, and this one warns of cases that it left to the gate.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillctl-apply
  name: skillctl apply
  description: Fix the committed files with an adopted skill, which `args` names.
  entry: skillctl apply
  language: python
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
