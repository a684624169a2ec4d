hint: Compare with None by identity.
learn:
- path: src/l0.py
  before: |
    if a == None:
        pass
  after: |
    if a is None:
        pass
- path: src/l1.py
  before: |
    x = b.c == None
    if d != None:
        y = e == 3
  after: |
    x = b.c is None
    if d is not None:
        y = e == 3
check:
- path: src/c0.py
  before: |
    while q() != None and z == None:
        pass
  after: |
    while q() is not None and z is None:
        pass
- path: src/c1.py
  before: |
    a == 1
    b != 2
