"""`citewarden schema`."""

import json

import click

from checks.schemas import SCHEMA_NAMES, load_schema


@click.command("schema")
@click.argument("name", type=click.Choice(SCHEMA_NAMES))
def command(name: str) -> None:
    """Print a JSON Schema, for an editor to use."""
    click.echo(json.dumps(load_schema(name), indent=2))
