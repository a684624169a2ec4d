hint: Use yield from.
learn:
- path: src/l0.py
  before: |
    def a(xs):
        for x in xs:
            yield x
  after: |
    def a(xs):
        yield from xs
- path: src/l1.py
  before: |
    def b(s):
        go()
        for r in s.all():
            yield r
        end()
  after: |
    def b(s):
        go()
        yield from s.all()
        end()
check:
- path: src/c0.py
  before: |
    def c(q):
        for i in q:
            yield i
  after: |
    def c(q):
        yield from q
- path: src/c1.py
  before: |
    def c(q):
        for i in q:
            yield i
            yield Item()
- path: src/c2.py
  before: |
    def c(q):
        for i in q:
            yield i


            more()
- path: src/c3.py
  before: |
    def c(q):
        for i in q:
            yield i
        else:
            more()
- path: src/c4.py
  before: |
    def c(q):
        for i in q:
            yield i.name
