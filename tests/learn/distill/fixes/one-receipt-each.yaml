hint: ''
learn:
- path: a.md
  before: |
    ---
    summary: How to pack.
    menu:
      weight: 2
    ---

    # Packing Crates

    Crates come flat and need glue.
  after: |
    ---
    label: Packing Crates
    summary: How to pack.
    menu:
      weight: 2
    ---

    # Packing Crates

    Crates come flat and need glue.
  hint: Take a missing label from the heading.
- path: b.md
  before: |
    ---
    label: Pallets
    menu:
      weight: 3
    ---

    # Pallets

    Stack them at most four high.
  after: |
    ---
    label: Pallets
    summary: Stack them at most four high.
    menu:
      weight: 3
    ---

    # Pallets

    Stack them at most four high.
  hint: Take a missing summary from the first sentence.
- path: c.md
  before: |
    ---
    label: Tape
    summary: Which tape.
    menu:
      weight: unknown
    ---

    # Tape
  after: |
    ---
    label: Tape
    summary: Which tape.
    menu:
      weight: 500
    ---

    # Tape
  hint: A menu.weight that is no number becomes 500.
check:
- path: d.md
  before: |
    ---
    menu:
      weight: unknown
    ---

    ```
    # comment
    ```

    # Ramps: a guide

    Keep ramps
    dry. Sweep daily.
  after: |
    ---
    label: "Ramps: a guide"
    summary: Keep ramps dry.
    menu:
      weight: 500
    ---

    ```
    # comment
    ```

    # Ramps: a guide

    Keep ramps
    dry. Sweep daily.
- path: e.md
  before: |
    ---
    summary: S
    label: L
    menu:
      weight: 7
    box:
      weight: heavy
    ---
    # Other
- path: f.md
  before: |
    # No frontmatter

    Just some text here.
