hint: Flags are kebab-case.
learn:
- path: a.go
  before: |
    cmd.Flag("dryRun", x)
  after: |
    cmd.Flag("dry-run", x)
- path: b.go
  before: |
    c.Flag("maxOpenFiles", 3)
  after: |
    c.Flag("max-open-files", 3)
check:
- path: c.go
  before: |
    c.Flag("logLevel", y)
    print("logLevel")
  after: |
    c.Flag("log-level", y)
    print("logLevel")
