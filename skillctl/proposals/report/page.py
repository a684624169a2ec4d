"""The survey as one HTML page that needs no network."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from skillctl._core.text import counted
from skillctl.proposals.report.charts import sharing
from skillctl.proposals.report.gather import ReportData


def render(survey: ReportData) -> str:
    templates = Environment(
        loader=PackageLoader("skillctl.proposals.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, thousands="{:,}".format)
    # The page's policy lets only this script run, should any skill's text ever get past the escaping.
    script = files("skillctl.proposals.report").joinpath("templates/table.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("page.html").render(
        survey=survey, sharing=sharing(survey.library), script=script, script_hash=script_hash
    )
