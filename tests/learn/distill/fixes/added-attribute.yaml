hint: External links need rel="noopener".
learn:
- path: src/l0.html
  before: |
    <a href="https://example.com" target="_blank">x</a>
  after: |
    <a href="https://example.com" target="_blank" rel="noopener">x</a>
- path: src/l1.html
  before: |
    <p><a class="b" target="_blank" href="/y">y</a></p>
  after: |
    <p><a class="b" target="_blank" rel="noopener" href="/y">y</a></p>
check:
- path: src/c0.html
  before: |
    <a target="_blank">z</a>
  after: |
    <a target="_blank" rel="noopener">z</a>
- path: src/c1.html
  before: |
    <a rel="noopener" target="_blank">z</a>
- path: src/c2.html
  before: |
    <a target="_blank" rel="noreferrer">z</a>
