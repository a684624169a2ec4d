# Written by `skillctl init` (60a3a0b47d1a), which updates it for as long as nobody edits it.
name: skillctl gate

# No `paths:` filter: a required check that never starts would block the merge.
on:
  pull_request:
  merge_group:
  workflow_dispatch:

permissions: {}

concurrency:
  group: skillctl-gate-${{ github.ref }}
  cancel-in-progress: true

env:
  # A pull request is checked out as a merge into its base. The event's own base commit can be older than that.
  BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || github.event.merge_group.base_sha || 'origin/main' }}

jobs:
  changes:
    name: Look for changed skills
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    outputs:
      found: ${{ steps.diff.outputs.found }}
      pages: ${{ steps.pages.outputs.found }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Compare with the base
        id: diff
        run: |
          mapfile -d '' skills < <(git ls-files -z -- '*SKILL.md')
          skills=("${skills[@]/#/./}")
          changed=$(git diff --name-only "$BASE...HEAD" -- '.agents' '.agents/skills' 'skills' '*/skills/*' ':(icase)*SKILL.md' '*plugin.json' '*marketplace.json' '*gemini-extension.json' "${skills[@]%/*}")
          echo "found=${changed:+true}" >> "$GITHUB_OUTPUT"
      - name: Look for pages that the change may leave stale
        id: pages
        run: |
          pages=$(git ls-files -- '*SKILL.md' '*AGENTS*.md' '*CLAUDE.md' '*GEMINI.md' '*instructions.md' '*rules' '*rules/*.md*')
          echo "found=${pages:+true}" >> "$GITHUB_OUTPUT"

  # A change that touches no skill can still remove what one names, or edit an instruction file.
  references:
    name: Check what skills and instruction files name
    needs: changes
    if: needs.changes.outputs.found != 'true' && needs.changes.outputs.pages == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install skillctl
        env:
          SOURCE: git+file://localhost${{ github.workspace }}@${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
        # -I keeps Python from importing anything out of the checkout.
        run: |
          python3 -I -m venv "$RUNNER_TEMP/skillctl"
          "$RUNNER_TEMP/skillctl/bin/python" -I -m pip install --quiet "skillctl @ ${SOURCE:?run skillctl init --source URL@SHA}"
          echo "$RUNNER_TEMP/skillctl/bin" >> "$GITHUB_PATH"
      - name: Check
        run: skillctl check --base "$BASE" --format github

  # Runs the pull request's scripts, in the sandbox. It has no secrets, so it works the same for a fork.
  files:
    name: Screen, check, evaluate and review
    needs: changes
    if: needs.changes.outputs.found == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install skillctl
        env:
          SOURCE: git+file://localhost${{ github.workspace }}@${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
        # -I keeps Python from importing anything out of the checkout.
        run: |
          python3 -I -m venv "$RUNNER_TEMP/skillctl"
          "$RUNNER_TEMP/skillctl/bin/python" -I -m pip install --quiet "skillctl @ ${SOURCE:?run skillctl init --source URL@SHA}"
          echo "$RUNNER_TEMP/skillctl/bin" >> "$GITHUB_PATH"
      - name: Set up the sandbox
        if: runner.environment == 'github-hosted'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --yes bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Screen
        id: screen
        run: skillctl screen --base "$BASE" --format github
      # One run shows every fault, but what the screen refused is not quoted any further.
      - name: Check
        run: skillctl check --base "$BASE" --format github
      - name: Run the file cases
        if: ${{ !cancelled() && steps.screen.outcome == 'success' }}
        run: skillctl eval --base "$BASE" --only files
      - name: Review
        if: ${{ !cancelled() && steps.screen.outcome == 'success' }}
        run: skillctl review --base "$BASE" >> "$GITHUB_STEP_SUMMARY"

  # Holds the key, so it runs no script from the pull request and no agent.
  prompts:
    name: Run the prompt cases
    needs: files
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        # To split the skills over three jobs, set this variable to ["1/3", "2/3", "3/3"].
        shard: ${{ fromJSON(vars.SKILLCTL_SHARDS || '["1/1"]') }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install skillctl
        env:
          SOURCE: git+file://localhost${{ github.workspace }}@${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
        # -I keeps Python from importing anything out of the checkout.
        run: |
          python3 -I -m venv "$RUNNER_TEMP/skillctl"
          "$RUNNER_TEMP/skillctl/bin/python" -I -m pip install --quiet "skillctl @ ${SOURCE:?run skillctl init --source URL@SHA}"
          echo "$RUNNER_TEMP/skillctl/bin" >> "$GITHUB_PATH"
      - uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: ${{ runner.temp }}/skillctl-model
          key: skillctl-model-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            skillctl-model-${{ strategy.job-index }}-
            skillctl-model-
      - name: Run the prompt cases
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
          SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
          SHARD: ${{ matrix.shard }}
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl eval --base "$BASE" --only prompts --shard "$SHARD"
      - uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        if: always()
        with:
          path: ${{ runner.temp }}/skillctl-model
          key: skillctl-model-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}

  # The one check to require. GitHub counts a skipped job as passed, so this one always runs.
  gate:
    name: skillctl
    needs: [changes, references, files, prompts]
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - name: Report
        env:
          CHANGES: ${{ needs.changes.result }}
          FOUND: ${{ needs.changes.outputs.found }}
          REFERENCES: ${{ needs.references.result }}
          FILES: ${{ needs.files.result }}
          PROMPTS: ${{ needs.prompts.result }}
        run: |
          if [ "$REFERENCES" != success ] && [ "$REFERENCES" != skipped ]; then
            echo "::error::References: $REFERENCES."
            exit 1
          elif [ "$CHANGES" = success ] && [ -z "$FOUND" ]; then
            echo "No skill changed." | tee -a "$GITHUB_STEP_SUMMARY"
          elif [ "$FILES $PROMPTS" != "success success" ]; then
            echo "::error::Changes: $CHANGES. File checks: $FILES. Prompt cases: $PROMPTS."
            exit 1
          fi
