hint: Use last() for the final item.
learn:
- path: a.js
  before: |
    f(xs[xs.size - 1]);
  after: |
    f(xs.last());
- path: b.js
  before: |
    const y = a.b[a.b.size - 1] || 0;
  after: |
    const y = a.b.last() || 0;
check:
- path: c.js
  before: |
    return q[q.size - 1] === 2;
  after: |
    return q.last() === 2;
- path: d.js
  before: |
    g(p[q.size - 1]);
    q[q.size - 1] = 2;
