# Written by `skillctl init` (f471923e964e), which updates it for as long as nobody edits it.
name: skillctl distill

on:
  push:
    branches: ["main"]
    paths:
      - .agents/receipts/**
      - .agents/holdouts/**
      - .agents/skillctl.yaml
      # The documents that the settings list for `study` can lie anywhere.
      - "**.md"
      - "**.markdown"
      - "**.mdx"
      - "**.txt"
      - "**.text"
      - "**.rst"
      - "**.adoc"
      - "**.html"
      - "**.htm"
      - "**.pdf"
      - "**.docx"
  schedule:
    - cron: 17 5 * * 1
  workflow_dispatch:
    inputs:
      mine:
        description: Also mine the history and the reviews, and update imported skills
        type: boolean
        default: false

permissions: {}

concurrency:
  group: skillctl-distill

jobs:
  # Learns and runs scripts, so it can't write.
  distill:
    name: Distill and evaluate
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
      pull-requests: read # to read reviews, and see what was proposed before
    outputs:
      proposals: ${{ steps.judge.outputs.proposals }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: true # to fetch
      - name: Install skillctl
        env:
          SOURCE: git+file://localhost${{ github.workspace }}@${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
        # -I keeps Python from importing anything out of the checkout.
        run: |
          python3 -I -m venv "$RUNNER_TEMP/skillctl"
          "$RUNNER_TEMP/skillctl/bin/python" -I -m pip install --quiet "skillctl[documents] @ ${SOURCE:?run skillctl init --source URL@SHA}"
          echo "$RUNNER_TEMP/skillctl/bin" >> "$GITHUB_PATH"
      - name: Set up the sandbox
        if: runner.environment == 'github-hosted'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --yes bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: ${{ runner.temp }}/skillctl-model
          key: skillctl-model-distill-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: skillctl-model-distill-
      - name: Mine the history
        if: github.event_name == 'schedule' || inputs.mine
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: skillctl mine --auto
      # From here on, a step that fails doesn't hold back what the others made.
      - name: Mine the reviews
        if: ${{ !cancelled() && (github.event_name == 'schedule' || inputs.mine) }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
          SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl mine --reviews --auto
      - name: Update imported skills
        if: ${{ !cancelled() && (github.event_name == 'schedule' || inputs.mine) }}
        env:
          # For private upstreams. git offers it to this server alone.
          UPSTREAM_TOKEN: ${{ secrets.SKILLCTL_UPSTREAM_TOKEN || github.token }}
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: credential.${{ github.server_url }}.helper
          GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$UPSTREAM_TOKEN"; }; f'
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
          SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
        # An update that fails our holdouts still goes on, as a draft.
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl update || [ $? = 54 ]
      - name: Distill new evidence
        if: ${{ !cancelled() }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
          SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl distill --all
      - name: Study changed documents
        if: ${{ !cancelled() }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
          SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
        run: |
          skillctl study --listed || code=$?
          if [ "${code:-0}" = 3 ] && [ -z "$OPENAI_API_KEY$OPENAI_BASE_URL" ]; then
            echo "::warning::Documents changed, but were not studied: there is no OPENAI_API_KEY secret."
          else
            exit "${code:-0}"
          fi
      - name: Judge the candidates
        id: judge
        if: ${{ !cancelled() }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
          SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
        run: |
          mkdir "$RUNNER_TEMP/proposals"
          skillctl propose --all --automatic --out "$RUNNER_TEMP/proposals" || code=$?
          saved=$(ls "$RUNNER_TEMP/proposals")
          echo "proposals=${saved:+true}" >> "$GITHUB_OUTPUT"
          exit "${code:-0}"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() && steps.judge.outputs.proposals == 'true' }}
        with:
          name: proposals
          path: ${{ runner.temp }}/proposals
          overwrite: true
          retention-days: 1
      - uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        if: always()
        with:
          path: ${{ runner.temp }}/skillctl-model
          key: skillctl-model-distill-${{ github.run_id }}-${{ github.run_attempt }}

  # Can write, so it runs no script and no model: it screens the proposals again, and sends them.
  propose:
    name: Propose
    needs: distill
    if: ${{ !cancelled() && needs.distill.outputs.proposals == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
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
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: proposals
          path: ${{ runner.temp }}/proposals
      - name: Open or update the pull requests
        env:
          GITHUB_TOKEN: ${{ steps.app.outputs.token || github.token }}
          # A push by the default token starts no workflow, so skillctl dispatches the gate.
          GATE: ${{ steps.app.outcome == 'skipped' && 'skillctl-gate.yml' || '' }}
          GIT_AUTHOR_NAME: github-actions[bot]
          GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
        run: skillctl propose --from "$RUNNER_TEMP/proposals" --automatic --gate "$GATE"
