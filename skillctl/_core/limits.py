"""Bounds on untrusted input, each well above what people really bring."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 20 * MEGABYTE
"""Any one file of a skill, or one record."""
MARKDOWN_BYTES = 2 * MEGABYTE
"""A SKILL.md, or Markdown that it references."""
DIR_BYTES = 200 * MEGABYTE
"""One skill, or one skill's receipts or holdouts: each is held in memory whole."""
DIR_FILES = 10_000
DIR_DEPTH = 32
YAML_DEPTH = 64
YAML_NODES = 200_000
"""Counted with aliases expanded, which is what stops an alias bomb."""
SCRIPT_SECONDS = 30
SCRIPT_MEMORY_BYTES = 2048 * MEGABYTE
SCRIPT_OUTPUT_BYTES = MEGABYTE
