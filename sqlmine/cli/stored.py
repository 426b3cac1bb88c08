"""The commands that look after stored results."""

from contextlib import ExitStack
from typing import Any

import click

import sqlmine
from sqlmine.cli import options, running
from sqlmine.errors import counted

_schema = click.option("--schema", metavar="NAME", help="Default: the current one.")


@options.command(options.database(required=True), _schema, options.form, name="list")
def list_results(con: str, schema: str | None, form: str) -> None:
    """List the stored results.

    \b
    sqlmine list --db shop.duckdb
    """
    with running.reporting():
        running.print_rows(["name", "kind", "tables"], [*sqlmine.list_results(con=con, schema=schema)], form)


@options.command(options.stored(), options.output)
def show(name: str, con: str, show_sql: bool, **shown: Any) -> None:
    """Print a stored result, or one of its tables.

    \b
    sqlmine show affinity --db shop.duckdb --table levels
    """
    with running.reporting(show_sql), sqlmine.load(name, con=con) as result:
        for note in result.run.notes:
            running.say(running.in_options(note))
        running.show(result, **shown)


@options.command(
    click.argument("names", metavar="NAME...", nargs=-1, required=True),
    options.database(required=True),
    click.option("--output", metavar="FILE", required=True, help="The HTML file to write."),
)
def report(names: tuple[str, ...], con: str, output: str) -> None:
    """Write stored results as one HTML file that works offline.

    \b
    sqlmine report churn churn_test --db shop.duckdb --output churn.html
    """
    with running.reporting(), ExitStack() as results:
        first, *others = (results.enter_context(sqlmine.load(name, con=con)) for name in names)
        running.say(f"Wrote {first.report(output, *others)}.")


@options.command(options.stored())
def drop(name: str, con: str) -> None:
    """Remove a stored result. Only tables that sqlmine made are touched.

    \b
    sqlmine drop affinity --db shop.duckdb
    """
    with running.reporting():
        running.say(f"Dropped {', '.join(sqlmine.drop(name, con=con))}.")


@options.command(options.database(required=True), _schema, options.flag("--dry-run", "Only list them."))
def clean(con: str, schema: str | None, dry_run: bool) -> None:
    """Remove the scratch tables that a killed run left behind.

    \b
    sqlmine clean --db shop.duckdb --dry-run
    """
    with running.reporting():
        names = sqlmine.clean(con=con, schema=schema, dry_run=dry_run)
    for name in names:
        running.print_text(name)
    running.say(f"{'Found' if dry_run else 'Removed'} {counted(len(names), 'scratch table')}.")
