GITHUB_TOKEN: ${{ steps.app.outputs.token || github.token }}
# A push by the default token starts no workflow, so skillctl dispatches the gate.
GATE: ${{ steps.app.outcome == 'skipped' && 'skillctl-gate.yml' || '' }}
GIT_AUTHOR_NAME: github-actions[bot]
GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
