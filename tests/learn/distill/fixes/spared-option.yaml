hint: Pass an encoding to open().
learn:
- path: src/l0.py
  before: |
    with open(p) as f:
        pass
  after: |
    with open(p, encoding="utf-8") as f:
        pass
- path: src/l1.py
  before: |
    with open(a / "x", "w") as out:
        pass
  after: |
    with open(a / "x", "w", encoding="utf-8") as out:
        pass
- path: src/l2.py
  before: |
    with open(p, "rb") as f:
        pass
check:
- path: src/c0.py
  before: |
    with open(name) as g:
        pass
  after: |
    with open(name, encoding="utf-8") as g:
        pass
- path: src/c1.py
  before: |
    open(p, encoding="ascii")
- path: src/c2.py
  before: |
    webbrowser.open(u)
- path: src/c3.py
  before: |
    with open(q, "rb") as g:
        pass
