hint: Write owners as a YAML list.
learn:
- path: a.yml
  before: |
    id: 1
    owners: web, ops
  after: |
    id: 1
    owners:
      - web
      - ops
- path: b.yml
  before: |
    owners: data, qa, infra
    id: 2
  after: |
    owners:
      - data
      - qa
      - infra
    id: 2
check:
- path: c.yml
  before: |
    owners: docs
  after: |
    owners:
      - docs
