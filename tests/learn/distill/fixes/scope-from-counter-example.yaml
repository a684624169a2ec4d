hint: Log through the logger.
learn:
- path: app/a.py
  before: |
    print(x)
  after: |
    log.info(x)
- path: app/b.py
  before: |
    if y:
        print("a", y)
  after: |
    if y:
        log.info("a", y)
- path: tools/c.py
  before: |
    print(z)
check:
- path: app/d.py
  before: |
    print(1)
  after: |
    log.info(1)
- path: tools/e.py
  before: |
    print(2)
