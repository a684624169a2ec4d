name: skillctl distill

on:
  push:
    branches: ["%%branch"]
    paths:
      - .agents/receipts/**
      - .agents/holdouts/**
      - .agents/skillctl.yaml
      # The documents that the settings list for `study` can lie anywhere.
      %%documents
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
      - uses: %%checkout
        with:
          fetch-depth: 0
          persist-credentials: true # to fetch
      %%install_documents
      %%sandbox
      - uses: actions/cache/restore@%%cache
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
          %%model_env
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
          %%model_env
        # An update that fails our holdouts still goes on, as a draft.
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl update || [ $? = 54 ]
      - name: Distill new evidence
        if: ${{ !cancelled() }}
        env:
          %%model_env
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl distill --all
      - name: Study changed documents
        if: ${{ !cancelled() }}
        env:
          %%model_env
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
          %%model_env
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
      - uses: actions/cache/save@%%cache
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
      %%writer
      %%install
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: proposals
          path: ${{ runner.temp }}/proposals
      - name: Open or update the pull requests
        env:
          %%writer_env
        run: skillctl propose --from "$RUNNER_TEMP/proposals" --automatic --gate "$GATE"
