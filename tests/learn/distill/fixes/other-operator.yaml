hint: raise the error itself
learn:
  - {path: a.py, before: "def a():\n    1 / 0\n", after: "def a():\n    raise ZeroDivisionError\n"}
  - {path: b.py, before: "def b():\n    1 // 0\n", after: "def b():\n    raise ZeroDivisionError\n"}
  - {path: c.py, before: "def c(x):\n    x.go()\n    1 / 0\n", after: "def c(x):\n    x.go()\n    raise ZeroDivisionError\n"}
  - {path: d.py, before: "if broken:\n    1 // 0\n", after: "if broken:\n    raise ZeroDivisionError\n"}
check:
  - {path: e.py, before: "def e():\n    1 // 0\n", after: "def e():\n    raise ZeroDivisionError\n"}
  - {path: f.py, before: "def f(n):\n    1 / n if n else 0\n"}
