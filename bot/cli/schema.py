"""`citewarden schema`."""

import json

import click

from checks.schemas import SCHEMA_NAMES, load_schema


@click.command("schema")
@click.argument("name", metavar="NAME", type=click.Choice(SCHEMA_NAMES))
def command(name: str) -> None:
    """Print a JSON Schema, for an editor to use.

    NAME is config (.citewarden.toml), quiz, citation or evidence (the two objects of the evidence standard),
    or citation-json (that report).
    """
    click.echo(json.dumps(load_schema(name), indent=2))
