hint: Drop the author key.
learn:
- path: a.md
  before: |
    ---
    author: docs team
    id: 1
    ---
  after: |
    ---
    id: 1
    ---
- path: b.md
  before: |
    ---
    id: 2
    author: ops
    ---
  after: |
    ---
    id: 2
    ---
check:
- path: c.md
  before: |
    ---
    author: >
      the web team
    id: 3
    ---
    author: stays
  after: |
    ---
    id: 3
    ---
    author: stays
