"""Prompts are Markdown files in a `prompts/` folder beside the code that uses them."""

from functools import cache
from importlib.resources import files
from string import Template

from skillctl.base.markdown import fence


def prompt(package: str, name: str, /, **values: object) -> str:
    """`prompts/NAME.md` of a package, with each `$value` filled in. Values are never expanded in their turn."""
    return _template(package, name).substitute(values).strip()


def quoted(text: str) -> str:
    """Untrusted text inside a prompt, in a fence that it can't close."""
    return fence(text, "text")


@cache
def _template(package: str, name: str) -> Template:
    return Template((files(package) / "prompts" / f"{name}.md").read_text(encoding="utf-8"))
