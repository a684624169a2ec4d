# Written by `skillctl init` (0abb3413d353), which updates it for as long as nobody edits it.
name: skillctl compress

on:
  push:
    branches: ["main"]
    paths:
      - ".agents/skills/**"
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
      - name: Get the App's token, if the repository has an App
        id: app
        if: vars.SKILLCTL_APP_CLIENT_ID != ''
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ vars.SKILLCTL_APP_CLIENT_ID }}
          private-key: ${{ secrets.SKILLCTL_APP_PRIVATE_KEY }}
          permission-contents: write
          permission-pull-requests: write
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          token: ${{ steps.app.outputs.token || github.token }}
          persist-credentials: true # to push
      - name: Install skillctl
        env:
          SOURCE: git+file://localhost${{ github.workspace }}@${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
        # -I keeps Python from importing anything out of the checkout.
        run: |
          python3 -I -m venv "$RUNNER_TEMP/skillctl"
          "$RUNNER_TEMP/skillctl/bin/python" -I -m pip install --quiet "skillctl @ ${SOURCE:?run skillctl init --source URL@SHA}"
          echo "$RUNNER_TEMP/skillctl/bin" >> "$GITHUB_PATH"
      - name: Propose the library, if it really changed
        env:
          GITHUB_TOKEN: ${{ steps.app.outputs.token || github.token }}
          # A push by the default token starts no workflow, so skillctl dispatches the gate.
          GATE: ${{ steps.app.outcome == 'skipped' && 'skillctl-gate.yml' || '' }}
          GIT_AUTHOR_NAME: github-actions[bot]
          GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
        run: skillctl compress --propose --automatic --gate "$GATE"
