hint: Use extend instead of a loop that only appends.
learn:
- path: a.py
  before: |
    for row in rows:
        out.append(row)
    end()
  after: |
    out.extend(rows)
    end()
- path: b.py
  before: |
    def f():
        for x in load(p):
            seen.append(x)
        return 1
  after: |
    def f():
        seen.extend(load(p))
        return 1
check:
- path: c.py
  before: |
    if a:
        for k in d.keys():
            ks.append(k)
  after: |
    if a:
        ks.extend(d.keys())
- path: d.py
  before: |
    for a in b:
        c.append(z)
- path: e.py
  before: |
    for a in b:
        c.append(a)
        log(a)
- path: f.py
  before: |
    for a in b:
        c.append(a)

        log(a)
