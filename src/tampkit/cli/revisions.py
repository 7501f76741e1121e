"""`tampkit revisions`."""

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.text import table


@click.command()
@click.argument("run")
@options.as_json
def revisions(run: str, as_json: bool) -> None:
    """Score every program that a synthesis committed.

    `tampkit report` then plots success against dollars spent.
    """
    import msgspec

    from tampkit.cli.display import watching

    with watching(going_on="The same command goes on from here.") as progress:
        found = tampkit.revisions(run, progress=progress)
    if as_json:
        print(msgspec.json.encode({"run": run, "revisions": found}).decode())
        return
    rows = [["Commit", "Spent", "Solved", "Subject"]]
    for each in found:
        spent = "unknown" if each.cost_usd is None else f"${each.cost_usd:.2f}"
        rows.append([each.commit[:8], spent, f"{each.solved}/{each.episodes}", each.subject])
    print(table(rows, right=range(1, 3)))
