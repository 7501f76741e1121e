"""Words for agents, from template files."""

from pathlib import Path
from typing import Any

import jinja2


def fill(template: Path, **values: Any) -> str:
    loader, strict = jinja2.FileSystemLoader(template.parent), jinja2.StrictUndefined
    templates = jinja2.Environment(loader=loader, undefined=strict, keep_trailing_newline=True)
    return templates.get_template(template.name).render(values)
