hint: Every recipe needs a label, and nav.weight must be a number.
learn:
- path: src/l0.md
  before: |
    ---
    summary: How to bake
    nav:
      weight: 3
    ---

    # Baking Bread

    Text.
  after: |
    ---
    label: Baking Bread
    summary: How to bake
    nav:
      weight: 3
    ---

    # Baking Bread

    Text.
- path: src/l1.md
  before: |
    ---
    label: Soup
    nav:
      weight: last
    ---

    # Soup
  after: |
    ---
    label: Soup
    nav:
      weight: 50
    ---

    # Soup
check:
- path: src/c0.md
  before: |
    ---
    nav:
      weight: last
    ---

    # Cold Tea
  after: |
    ---
    label: Cold Tea
    nav:
      weight: 50
    ---

    # Cold Tea
- path: src/c1.md
  before: |
    ---
    label: X
    nav:
      weight: 7
    ---

    # Y

    weight: heavy
- path: src/c2.md
  before: |
    ---
    summary: s
    ---

    # Jam

    ## Sub
  after: |
    ---
    label: Jam
    summary: s
    ---

    # Jam

    ## Sub
- path: src/c3.md
  before: |
    ---
    label: X
    nav:
      weight: last
    ---
    # X
  after: |
    ---
    label: X
    nav:
      weight: 50
    ---
    # X
- path: src/c4.md
  before: |
    ---
    label: X
    nav:
      weight: -1
    ---
    # X
