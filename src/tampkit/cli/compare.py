"""`tampkit compare`."""

import json

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable, table

INSTANCES_SHOWN = 10


@click.command()
@click.argument("a")
@click.argument("b")
@options.as_json
def compare(a: str, b: str, as_json: bool) -> None:
    """Test two runs against each other on the same instances.

    A and B may also be folders of replicates, such as two methods of a study.
    """
    result = tampkit.compare(a, b)
    if as_json:
        print(json.dumps(result.to_json()))
        return
    rows = [["Environment", "Instances", "Runs", "A", "B", "A - B", "95% interval", "p"]]
    for each in [*result.results, *[result.overall] * (len(result.results) > 1)]:
        counted = [each.env, str(each.instances), "{} and {}".format(*each.runs)]
        scores = [*(f"{success:.1%}" for success in each.success), f"{each.difference:+.1%}"]
        tested = ["{:+.1%} to {:+.1%}".format(*each.interval), f"{each.p_value:.2g}"]
        rows.append([*counted, *scores, *tested])
    lines = [printable(f"A: {result.a}\nB: {result.b}\n"), table(rows, right=range(1, 8))]
    for side, runs in zip("AB", result.no_program, strict=True):
        if runs:
            lines.append(f"\nRuns of {side} that left no program, and are not counted: {runs}")
    for side, only in (("A", result.overall.only_a), ("B", result.overall.only_b)):
        lines += [f"\nOnly {side} solves {len(only)}:"] * bool(only)
        for one in only[:INSTANCES_SHOWN]:
            where = f"seed {one.seed}, count {one.count}"
            lines.append(printable(f"  {one.env} episode {one.index} ({where})"))
        lines += ["  --json lists the rest."] * (len(only) > INSTANCES_SHOWN)
    print("\n".join(lines))
