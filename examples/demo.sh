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

# client NAME ARGUMENTS: write a small module that makes one request.
client() {
  printf 'import requests\n\n\ndef load_%s(api):\n    reply = requests.get(%s)\n    return reply.json()\n' "$1" "$2" \
    > "app/$1.py"
}

git init -q --bare --initial-branch main "$scratch/origin.git"
git init -q --initial-branch main "$scratch/shop"
cd "$scratch/shop"
git remote add origin ../origin.git
mkdir app

client users 'api + "/users"'
client orders 'api.orders_url, headers=api.headers'
client prices 'f"{api}/prices"'
client stock 'api.url("stock")'
client reports 'api.reports_url, timeout=120'
client search 'api.search_url, timeout=2, verify=True'
printf 'import os\n\nREGION = os.environ.get("REGION")\n' > app/settings.py
printf 'def total(cart):\n    return cart.get("total")\n' > app/cart.py
git add . && git commit -qm "Add the API clients"

client users 'api + "/users", timeout=10'
client orders 'api.orders_url, headers=api.headers, timeout=10'
client prices 'f"{api}/prices", timeout=10'
client stock 'api.url("stock"), timeout=10'
git commit -qam "Give every outgoing request a timeout"
git push -qu origin main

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
client invoices 'api.invoices_url, params={"open": True}'
run 1 skillctl apply http-timeouts app --check
run 0 skillctl apply http-timeouts app
run 0 skillctl apply http-timeouts app --check
