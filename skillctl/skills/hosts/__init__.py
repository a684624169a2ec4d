"""The agent hosts, such as Claude Code and Codex. To add one, start in `registry.py`."""
