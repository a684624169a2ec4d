hint: Use isEmpty().
learn:
- path: src/l0.java
  before: |
    if (items.size() == 0) {
    }
  after: |
    if (items.isEmpty()) {
    }
- path: src/l1.java
  before: |
    return this.users.size() == 0;
  after: |
    return this.users.isEmpty();
check:
- path: src/c0.java
  before: |
    boolean b = get().size() == 0;
  after: |
    boolean b = get().isEmpty();
- path: src/c1.java
  before: |
    if (a.size() == 1) {}
- path: src/c2.java
  before: |
    if (a.size() == 0.5) {}
