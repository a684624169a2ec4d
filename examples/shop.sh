#!/bin/sh
# Make a small repository to practise on, in DIR/shop, with a local remote in DIR/origin.git.
# Its last commit gives a timeout to the requests in four files.
set -eu

dir=${1:?usage: shop.sh DIR}
if [ -e "$dir/shop" ] || [ -e "$dir/origin.git" ]; then
  echo "$dir already has a shop. Delete it, or name another directory." >&2
  exit 1
fi

# client NAME ARGUMENTS: write a small module that makes one request.
client() {
  printf 'import requests\n\n\ndef load_%s(api):\n    reply = requests.get(%s)\n    return reply.json()\n' "$1" "$2" \
    > "app/$1.py"
}

git init -q --bare --initial-branch main "$dir/origin.git"
git init -q --initial-branch main "$dir/shop"
cd "$dir/shop"
git config user.name demo
git config user.email demo@example.com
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
git add .
git commit -qm "Add the API clients"

client users 'api + "/users", timeout=10'
client orders 'api.orders_url, headers=api.headers, timeout=10'
client prices 'f"{api}/prices", timeout=10'
client stock 'api.url("stock"), timeout=10'
git commit -qam "Give every outgoing request a timeout"
git push -qu origin main
