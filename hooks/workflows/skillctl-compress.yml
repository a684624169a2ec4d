name: skillctl compress

on:
  push:
    branches: ["%%branch"]
    paths:
      - "%%skills_dir/**"
      - "**/SKILL.md"
      - .agents/library/feedback/**
      - .agents/skillctl.yaml
  workflow_dispatch:

permissions: {}

concurrency:
  group: skillctl-compress

jobs:
  # Reads the adopted skills as text, and runs none of them.
  compress:
    name: Compress and propose
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open the pull request
      actions: write # to start the gate
    steps:
      %%writer
      %%install
      - name: Propose the library, if it really changed
        env:
          %%writer_env
        run: skillctl compress --propose --automatic --gate "$GATE"
