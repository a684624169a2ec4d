- name: Get the App's token, if the repository has an App
  id: app
  if: vars.SKILLCTL_APP_CLIENT_ID != ''
  uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
  with:
    client-id: ${{ vars.SKILLCTL_APP_CLIENT_ID }}
    private-key: ${{ secrets.SKILLCTL_APP_PRIVATE_KEY }}
    permission-contents: write
    permission-pull-requests: write
- uses: %%checkout
  with:
    fetch-depth: 0
    token: ${{ steps.app.outputs.token || github.token }}
    persist-credentials: true # to push
