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
  BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || github.event.merge_group.base_sha || 'origin/%%branch' }}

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
      - uses: %%checkout
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Compare with the base
        id: diff
        run: |
          mapfile -d '' skills < <(git ls-files -z -- '*SKILL.md')
          skills=("${skills[@]/#/./}")
          changed=$(git diff --name-only "$BASE...HEAD" -- %%watched "${skills[@]%/*}")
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
      - uses: %%checkout
        with:
          fetch-depth: 0
          persist-credentials: false
      %%install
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
      - uses: %%checkout
        with:
          fetch-depth: 0
          persist-credentials: false
      %%install
      %%sandbox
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
      - uses: %%checkout
        with:
          fetch-depth: 0
          persist-credentials: false
      %%install
      - uses: actions/cache/restore@%%cache
        with:
          path: ${{ runner.temp }}/skillctl-model
          key: skillctl-model-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            skillctl-model-${{ strategy.job-index }}-
            skillctl-model-
      - name: Run the prompt cases
        env:
          %%model_env
          SHARD: ${{ matrix.shard }}
        run: |
          mkdir -p "$SKILLCTL_MODEL_CACHE"
          skillctl eval --base "$BASE" --only prompts --shard "$SHARD"
      - uses: actions/cache/save@%%cache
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
