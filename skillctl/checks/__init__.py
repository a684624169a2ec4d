"""Checks that need no model: `lint` for how a skill is written, `screen` for what must not leave the machine."""
