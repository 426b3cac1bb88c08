"""The options that several commands share."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

import click

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

FILE_OPTIONS = (
    "delimiter",
    "encoding",
    "header",
    "skip",
    "decimal",
    "date_format",
    "sheet",
    "missing",
    "categorical",
)


class _Command(click.Command):
    """Click keeps only the last value of an option that is repeated."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            is_harmless = option.multiple or (getattr(option, "is_flag", False) and not option.secondary_opts)
            if times > 1 and not is_harmless and not ctx.resilient_parsing:
                raise click.UsageError(f"{option.opts[0]} takes one value, but was given {times}.", ctx)
        return super().parse_args(ctx, args)


def command(name: str | None = None) -> Callable[[Command], click.Command]:
    return click.command(name, cls=_Command)


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def names(flag: str, text: str, metavar: str = "COLUMN") -> Decorator:
    return click.option(flag, multiple=True, metavar=metavar, help=f"{text} Repeat it for several.")


def listed(flag: str, text: str, metavar: str) -> Decorator:
    """Values between commas, or in a repeated option."""

    def parse(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
        return [value for each in given for value in each.split(",")] or None

    return click.option(flag, multiple=True, metavar=metavar, callback=parse, help=text)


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
        "--db",
        "con",
        type=click.Path(readable=False),
        metavar="FILE_OR_URL",
        envvar="SQLMINE_DB",
        required=required,
        help=text,
    )


def pairs(flag: str, text: str, metavar: str) -> Decorator:
    """Repeated NAME=VALUE, as a dictionary."""

    def parse(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
        if not all("=" in pair for pair in given):
            raise click.BadParameter(f"write it as {metavar}.")
        values = dict(pair.rsplit("=", 1) for pair in given)
        if len(values) < len(given):
            raise click.BadParameter("a name is given twice.")
        return values or None

    return click.option(
        flag, multiple=True, metavar=metavar, callback=parse, help=f"{text} Repeat it for several."
    )


def stored(*flags: str, text: str = "") -> Decorator:
    """The name of a stored result, as an option or else as the argument, and its database."""
    name = (
        click.option(*flags, "name", metavar="NAME", required=True, help=text)
        if flags
        else click.argument("name")
    )
    return together(name, database(required=True))


source = click.argument(
    "source", type=click.Path(readable=False)
)  # as a path, so that a shell completes files
target = click.option("--target", metavar="COLUMN", required=True, help="The column to predict.")
seed = whole("--seed", "Chooses the splits. Default: 1.")
into_table = click.option("--into", metavar="NAME", help="Publish the rows as the table NAME.")
into = click.option("--into", metavar="NAME", help="Publish the result as the tables NAME_...")
columns = together(names("--columns", "A column to mine."), names("--exclude", "A column to leave out."))

baskets = together(
    names("--basket", "The column that identifies a basket."),
    names("--item", "The column that holds an item, or a list of items."),
    columns,
    choice("--shape", ["long", "list", "wide", "one-hot", "ragged"], "How the baskets are laid out."),
)

file = together(
    click.option(
        "--delimiter", metavar="CHARACTER", help="In a file: what separates the cells; \\t is a tab."
    ),
    click.option("--encoding", metavar="NAME", help="In a file: its encoding, such as cp1252."),
    click.option(
        "--header/--no-header", default=None, help="In a file: whether the first row names the columns."
    ),
    whole("--skip", "In a file: how many lines come before the table."),
    click.option("--sheet", metavar="NAME", help="In a workbook: which sheet."),
    names("--missing", "In a file: another spelling of a missing cell.", "TEXT"),
    names("--categorical", "In a file: a column whose cells are labels, however they are spelt."),
    choice("--decimal", [".", ","], "In a file: the decimal mark."),
    click.option(
        "--date-format", metavar="FORMAT", help="In a file: how dates are written, such as %d/%m/%Y."
    ),
)

form = click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", help="How to print."
)
rows = together(
    form,
    click.option(
        "--limit", type=click.IntRange(0), metavar="N", help="Print N rows. Default: 20 as a table, else all."
    ),
    flag("--show-sql", "Print each statement and its time."),
)
output = together(
    click.option("--table", "table", metavar="NAME", help="Print this table of the result."), rows
)


def miner(*own: Decorator) -> Decorator:
    """A command that takes a source and publishes a result, with its own options in the middle."""
    return together(command(), source, database(), into, *own, file, output)
