hint: Pages need a title.
learn:
- path: src/l0.md
  before: |
    ---
    id: 1
    ---

    # Release Week

    One.
  after: |
    ---
    title: Release Week
    id: 1
    ---

    # Release Week

    One.
- path: src/l1.md
  before: |
    ---
    id: 2
    ---

    # Release Week

    Other text.
  after: |
    ---
    title: Release Week
    id: 2
    ---

    # Release Week

    Other text.
check:
- path: src/c0.md
  before: |
    ---
    id: 3
    ---

    # Ramps
  after: |
    ---
    title: Ramps
    id: 3
    ---

    # Ramps
