"""Text templates, which are files beside the code that fills them."""

from importlib.resources import files
from string import Template


def fill(package: str, file: str, /, **values: object) -> str:
    """Return the template with each `$name` replaced. Values are never read as templates themselves."""
    return Template(files(package).joinpath(file).read_text(encoding="utf-8")).substitute(values)
