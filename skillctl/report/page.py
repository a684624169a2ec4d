"""The survey as one HTML page that needs no network."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from skillctl.base.text import counted
from skillctl.report.gather import Survey
from skillctl.report.pictures import sharing


def render(survey: Survey) -> str:
    templates = Environment(
        loader=PackageLoader("skillctl.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, thousands="{:,}".format)
    # The page's policy lets only this script run, should any skill's text ever get past the escaping.
    script = files("skillctl.report").joinpath("templates/table.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("page.html").render(
        survey=survey, sharing=sharing(survey.library), script=script, script_hash=script_hash
    )
