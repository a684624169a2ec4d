"""Where a skill keeps its fix. Importing this doesn't load the engine."""

LAUNCHER = "scripts/fix.py"
SYNTAX_RULES = "scripts/rules.yml"
TEXT_RULES = "scripts/rules.json"
PROOF = "scripts/proof.json"
LAUNCHER_COMMAND = f"python {LAUNCHER}"
