- name: Set up the sandbox
  if: runner.environment == 'github-hosted'
  run: |
    sudo apt-get update -qq
    sudo apt-get install -qq --yes bubblewrap
    sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
