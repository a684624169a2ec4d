hint: 'Use toBe for primitives: replace t.equals with t.equal and t.deepEqual with t.same.'
learn:
- path: src/l0.js
  before: |
    t.equals(a, 1)
    t.ok(b)
  after: |
    t.equal(a, 1)
    t.ok(b)
- path: src/l1.js
  before: |
    t.equals(c, 2)
    t.deepEqual(d, {})
  after: |
    t.equal(c, 2)
    t.same(d, {})
- path: src/l2.js
  before: |
    t.equals(e, f)
  after: |
    t.equal(e, f)
check:
- path: src/c0.js
  before: |
    t.deepEqual(res.json(), [1])
    t.equals(x, y)
  after: |
    t.same(res.json(), [1])
    t.equal(x, y)
- path: src/c1.js
  before: |
    buf.equals(o)
    assert.deepEqual(a, b)
