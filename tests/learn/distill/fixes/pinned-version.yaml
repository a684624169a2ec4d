hint: Move to version 4 of the cache action.
learn:
- path: a.yml
  before: |
    steps:
      - uses: example/cache@v3
  after: |
    steps:
      - uses: example/cache@v4
- path: b.yml
  before: |
    - name: x
      uses: example/cache@v3
  after: |
    - name: x
      uses: example/cache@v4
check:
- path: c.yml
  before: |
    - uses: example/cache@v3
    - uses: example/other@v3
    - uses: example/cache@v3.1
  after: |
    - uses: example/cache@v4
    - uses: example/other@v3
    - uses: example/cache@v3.1
