"""Text that lives in its own file beside the code that fills it."""

from importlib.resources import files
from string import Template


def fill(package: str, file: str, /, **values: object) -> str:
    """The template with each `$name` replaced. Values are never read as templates themselves."""
    return Template(files(package).joinpath(file).read_text(encoding="utf-8")).substitute(values)
