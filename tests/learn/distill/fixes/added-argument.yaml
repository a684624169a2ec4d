hint: Every request needs a timeout.
learn:
- path: a.py
  before: |
    r = requests.get(url)
    print(r)
  after: |
    r = requests.get(url, timeout=10)
    print(r)
- path: b.py
  before: |
    def f():
        return requests.get(base + "/x", headers=h).json()
  after: |
    def f():
        return requests.get(base + "/x", headers=h, timeout=10).json()
check:
- path: c.py
  before: |
    requests.get(join(a, b))
  after: |
    requests.get(join(a, b), timeout=10)
- path: d.py
  before: |
    requests.get(u, timeout=3)
    cache.get(u)
