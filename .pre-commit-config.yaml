# The hooks run this checkout's own tools, which `make test` or `make lint` installs in .venv.
# Keeps formatters away from skillctl's evidence and generated files. `skillctl init` updates it.
exclude: ^[.]agents/(receipts/|holdouts/|library/|check-baseline[.]json)|^[.]agents/skills/(?!(skill-library|teach-a-fix|write-fix-rules)/SKILL[.]md)[^/]+/(work[.]md|persona[.]md|meta[.]json|SKILL[.]md|work_skill[.]md|persona_skill[.]md|manifest[.]json|scripts/fix[.]py|scripts/proof[.]json|scripts/rules[.]yml|scripts/rules[.]json)$
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: skillctl
        name: skillctl screen, check and eval
        entry: .venv/bin/skillctl hook
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
