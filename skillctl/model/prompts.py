"""Prompts are Markdown files in a `prompts/` folder beside the code that uses them."""

from skillctl._core.escape import fence
from skillctl._core.templates import fill


def prompt(package: str, name: str, /, **values: object) -> str:
    """`prompts/NAME.md` of a package, with each `$value` filled in. Values are never expanded in their turn."""
    return fill(package, f"prompts/{name}.md", **values).strip()


def quoted(text: str) -> str:
    """Untrusted text inside a prompt, in a fence that it can't close."""
    return fence(text, "text")
