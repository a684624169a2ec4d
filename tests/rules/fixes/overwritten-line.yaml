hint: Explain the empty files.
learn:
- path: src/l0.rs
  before: |
    // STUB
  after: |
    // Filled in by the build script
- path: src/l1.rs
  before: |
    fn a() {}
    // STUB
  after: |
    fn a() {}
    // Filled in by the build script
check:
- path: src/c0.rs
  before: |
    // STUB
    fn b() {}
  after: |
    // Filled in by the build script
    fn b() {}
- path: src/c1.rs
  before: |
    // STUB: remove the cache
