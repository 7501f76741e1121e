"""What every verb that ends in a score does around its call."""

from collections.abc import Callable
from typing import Any


def run_and_show(verb: Callable[..., Any], as_json: bool, **arguments: Any) -> None:
    # Imported here to keep `--help` quick.
    from tampkit.cli.display import watching
    from tampkit.cli.results import show

    with watching() as progress:
        result = verb(progress=progress, **arguments)
    show(result, as_json)
