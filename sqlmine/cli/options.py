"""The options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeAlias

import click

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

FILE_OPTIONS = ("delimiter", "encoding", "header", "skip", "decimal", "date_format")


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def names(flag: str, text: str, metavar: str = "COLUMN") -> Decorator:
    return click.option(flag, multiple=True, metavar=metavar, help=f"{text} Repeat it for several.")


def number(flag: str, text: str) -> Decorator:
    """Kept as text, so that the threshold is the very decimal that was typed."""
    return click.option(flag, metavar="NUMBER", help=text)


def whole(flag: str, text: str) -> Decorator:
    return click.option(flag, type=int, metavar="N", help=text)


def flag(name: str, text: str) -> Decorator:
    return click.option(name, is_flag=True, default=None, help=text)


def choice(flag: str, choices: list[str], text: str) -> Decorator:
    return click.option(flag, type=click.Choice(choices), help=text)


def database(*, required: bool = False) -> Decorator:
    text = "The database. Or set SQLMINE_DB."
    return click.option(
        "--db", "con", metavar="FILE_OR_URL", envvar="SQLMINE_DB", required=required, help=text
    )


source = click.argument("source")
into = click.option("--into", metavar="NAME", help="Publish the result as the tables NAME_...")
columns = together(names("--columns", "A column to mine."), names("--exclude", "A column to leave out."))

file = together(
    click.option(
        "--delimiter", metavar="CHARACTER", help="In a file: what separates the cells; \\t is a tab."
    ),
    click.option("--encoding", metavar="NAME", help="In a file: its encoding, such as cp1252."),
    click.option(
        "--header/--no-header", default=None, help="In a file: whether the first row names the columns."
    ),
    whole("--skip", "In a file: how many lines come before the table."),
    choice("--decimal", [".", ","], "In a file: the decimal mark."),
    click.option(
        "--date-format", metavar="FORMAT", help="In a file: how dates are written, such as %d/%m/%Y."
    ),
)

output = together(
    click.option(
        "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", help="How to print."
    ),
    click.option("--table", "key", metavar="NAME", help="Print this table of the result, such as levels."),
    click.option(
        "--limit", type=click.IntRange(0), metavar="N", help="Print N rows. Default: 20 as a table, else all."
    ),
    flag("--show-sql", "Print each statement and its time."),
)
