hint: Keep derives sorted.
learn:
- path: a.rs
  before: |
    #[derive(Debug, Clone)]
    struct A;
  after: |
    #[derive(Clone, Debug)]
    struct A;
- path: b.rs
  before: |
    #[derive(Hash, Eq, Copy)]
    enum B {}
  after: |
    #[derive(Copy, Eq, Hash)]
    enum B {}
check:
- path: c.rs
  before: |
    #[derive(Ord, Default, Eq, Clone)]
    f(b, a);
  after: |
    #[derive(Clone, Default, Eq, Ord)]
    f(b, a);
