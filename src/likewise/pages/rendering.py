"""Self-contained HTML pages. Everything put into a template is escaped."""

from functools import cache
from typing import Any

import jinja2

from likewise._version import __version__
from likewise.pages.run import Run


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("likewise.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, run: Run, **values: Any) -> str:
    return _environment().get_template(template).render(version=__version__, run=run, **values)
