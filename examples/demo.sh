#!/bin/sh
# The whole loop in a scratch repository with a local remote: no network, no model, no key.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset OPENAI_API_KEY OPENAI_BASE_URL SKILLCTL_MODEL
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=demo GIT_AUTHOR_EMAIL=demo@example.com
export GIT_COMMITTER_NAME=demo GIT_COMMITTER_EMAIL=demo@example.com

step() { printf '\n# %s\n' "$1"; }

# run CODE COMMAND...: show a command, run it, and stop the demo unless it exits with CODE.
run() {
  wanted=$1
  shift
  printf '$'
  for word; do case $word in *' '*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac; done
  echo
  code=0
  "$@" 2>&1 || code=$?
  [ "$code" = 0 ] || echo "(exit $code)"
  [ "$code" = "$wanted" ] || { echo "The demo expected exit $wanted." && exit 1; }
}

sh "$(dirname "$0")/shop.sh" "$scratch"
cd "$scratch/shop"

step "The team has just made the same fix in four files. Record that commit as evidence."
run 0 skillctl receipt add http-timeouts --commit HEAD \
  --validator '! grep "requests.get(" {files} | grep -v timeout=' --limitation "Sessions and wrappers are not covered."

step "Someone adds a receipt with a chat pasted into it. The screen refuses it, and nothing is learned."
cat > .agents/receipts/http-timeouts/pasted.yaml << 'RECEIPT'
id: pasted
input_snapshot: {file_path: app/ping.py, content: "requests.get(url)\n"}
accepted_patch: "@@\n-requests.get(url)\n+requests.get(url, timeout=10)\n"
user_correction: |
  User: the health check hangs again, can you look?
  Assistant: The request has no timeout. I'll add one.
  User: thanks, do that everywhere
  Assistant: Done.
validator: {command: pytest tests/test_ping.py, result_excerpt: 1 passed}
known_limitation: Only the health check was tried.
RECEIPT
run 53 skillctl distill http-timeouts
rm .agents/receipts/http-timeouts/pasted.yaml

step "Without it, skillctl learns the rule, and proves it on files that the learner never saw."
run 0 skillctl distill http-timeouts

step "Propose it. On GitHub this opens a pull request; with any other remote it pushes the branch."
run 0 skillctl propose http-timeouts

step "A maintainer merges the branch, and the skill is adopted."
git clone -q ../origin.git ../maintainer
git -C ../maintainer merge -q --squash origin/skillctl/http-timeouts > /dev/null
git -C ../maintainer commit -qm "Adopt http-timeouts"
git -C ../maintainer push -q
run 0 git pull -q --ff-only
run 0 skillctl status

step "Agents now load the skill, and its script fixes a new file that repeats the mistake."
printf 'import requests\n\n\ndef load_invoices(api):\n    return requests.get(api.invoices_url)\n' > app/invoices.py
run 1 skillctl apply http-timeouts app --check
run 0 skillctl apply http-timeouts app
run 0 skillctl apply http-timeouts app --check
