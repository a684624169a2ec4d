hint: Put the expected value last.
learn:
- path: a.java
  before: |
    checkSame(1, size(xs));
  after: |
    checkSame(size(xs)).to(1);
- path: b.java
  before: |2
      checkSame("a, b", name);
  after: |2
      checkSame(name).to("a, b");
check:
- path: c.java
  before: |
    checkSame(f(1, 2), g[3]);
  after: |
    checkSame(g[3]).to(f(1, 2));
- path: d.java
  before: |
    checkOther(1, 2);
