- name: Install skillctl
  env:
    SOURCE: %%source
  # -I keeps Python from importing anything out of the checkout.
  run: |
    python3 -I -m venv "$RUNNER_TEMP/skillctl"
    "$RUNNER_TEMP/skillctl/bin/python" -I -m pip install --quiet "skillctl%%extras @ ${SOURCE:?run skillctl init --source URL@SHA}"
    echo "$RUNNER_TEMP/skillctl/bin" >> "$GITHUB_PATH"
