hint: 'Declare sideEffects: false in each package.json.'
learn:
- path: src/l0/package.json
  before: |
    {
      "name": "a",
      "license": "MIT",
      "main": "x"
    }
  after: |
    {
      "name": "a",
      "license": "MIT",
      "sideEffects": false,
      "main": "x"
    }
- path: src/l1/package.json
  before: |
    {
      "name": "b",
      "version": "1",
      "license": "ISC",
      "type": "module"
    }
  after: |
    {
      "name": "b",
      "version": "1",
      "license": "ISC",
      "sideEffects": false,
      "type": "module"
    }
check:
- path: src/c0/package.json
  before: |
    {
      "license": "BSD",
      "z": 1
    }
  after: |
    {
      "license": "BSD",
      "sideEffects": false,
      "z": 1
    }
- path: src/c1/package.json
  before: |
    {
      "license": "BSD",
      "z": 1,
      "sideEffects": true
    }
- path: src/c2/package.json
  before: |
    {
      "license": "BSD"
    }
