"""A command's options: those of its function's keywords, and those about printing."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import MISSING, Field, fields
from functools import cached_property
from typing import Any, cast

import click

from sqlmine.keywords import Call, Keywords, about
from sqlmine.sources.files.file import File

type Command = Callable[..., Any]
type Decorator = Callable[[Command], Command]

#: How the library's sentences name a keyword, perhaps with a value.
KEYWORD = re.compile(r"`([a-z_]+)(?:=([^`]+))?`")
TABLE_ROWS = 20


class _Command(click.Command):
    def __init__(self, *arguments: Any, options: Decorator, **others: Any) -> None:
        super().__init__(*arguments, **others)
        self._options = options
        del self.params

    @cached_property
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        """Made only for the command that runs, since all of them together would slow every start."""
        return cast(click.Command, self._options(click.Command(None))).params[::-1]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click keeps only the last value of an option that is repeated."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            is_harmless = option.multiple or (getattr(option, "is_flag", False) and not option.secondary_opts)
            if times > 1 and not is_harmless and not ctx.resilient_parsing:
                raise click.UsageError(f"{option.opts[0]} takes one value, but was given {times}.", ctx)
        return super().parse_args(ctx, args)


def command(*decorators: Decorator, name: str | None = None) -> Decorator:
    return click.command(name, cls=_Command, options=together(*decorators))


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def of(
    declared: type[Keywords | File],
    *,
    without: Collection[str] = (),
    hidden: Collection[str] = (),
    opening: str = "",
) -> Decorator:
    """An option for each keyword. One that is not given is not passed on, so the library's default holds."""
    wanted = [each for each in fields(declared) if each.name not in ("source", "con", *without)]
    return lambda command: together(*(_option(each, opening, each.name in hidden) for each in wanted))(
        command
    )


def _option(declared: Field[Any], opening: str, is_hidden: bool) -> Decorator:
    form, meaning, metavar, choices, _ = about(declared)
    flag, default = dashed(declared.name), declared.default
    meaning = KEYWORD.sub(lambda found: " ".join(filter(None, (dashed(found[1]), found[2]))), meaning)
    meaning = opening + meaning[0].lower() + meaning[1:] if opening else meaning
    meaning += " Repeat it for several." * (form in ("repeatable", "pairs"))
    if default not in (None, MISSING) and form != "flag":
        meaning += f" Default: {flag if form == 'switch' else default}."
    by_form: dict[str, dict[str, Any]] = {
        "integer": {"type": int},
        "choice": {"type": click.Choice(choices)},
        "flag": {"is_flag": True, "default": None},
        "switch": {"default": None},
        "repeatable": {"multiple": True},
        "listed": {"multiple": True, "callback": _between_commas},
        "pairs": {"multiple": True, "callback": _as_dictionary},
    }
    spelling = f"{flag}/--no-{flag[2:]}" if form == "switch" else flag
    shown: dict[str, Any] = {"metavar": metavar, "help": meaning, "hidden": is_hidden}
    return click.option(spelling, required=default is MISSING, **shown | by_form.get(form, {}))


def dashed(keyword: str) -> str:
    return "--db" if keyword == "con" else f"--{keyword.replace('_', '-')}"


def _between_commas(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    return [value for each in given for value in each.split(",")] or None


def _as_dictionary(
    _: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str] | None:
    if not all("=" in pair for pair in given):
        raise click.BadParameter(f"write it as {option.metavar}.")
    values = dict(pair.rsplit("=", 1) for pair in given)
    if len(values) < len(given):
        raise click.BadParameter("a name is given twice.")
    return values or None


def flag(name: str, text: str) -> Decorator:
    return click.option(name, is_flag=True, default=None, help=text)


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


def stored(*flags: str, text: str = "") -> Decorator:
    """The name of a stored result, as an option or else as the argument, and its database."""
    option = click.option(*flags, "name", metavar="NAME", required=True, help=text)
    name = option if flags else click.argument("name")
    return together(name, database(required=True))


# As a path, so that a shell completes files.
source = click.argument("source", type=click.Path(readable=False))
into_table = click.option("--into", metavar="NAME", help="Publish the rows as the table NAME.")
file = of(File, without=["path"], opening="In a file: ")
form = click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", help="How to print."
)
rows = together(
    form,
    click.option(
        "--limit",
        type=click.IntRange(0),
        metavar="N",
        help=f"Print N rows. Default: {TABLE_ROWS} as a table, else all.",
    ),
    flag("--show-sql", "Print each statement and its time."),
)
output = together(
    click.option("--table", "table", metavar="NAME", help="Print this table of the result."), rows
)


def miner(declared: type[Call], *own: Decorator, source: Decorator = source, **left_out: Any) -> Decorator:
    """A command that takes a source and publishes a result."""
    its_file = of(File, without=["path", *declared.keywords()], opening="In a file: ")
    return command(source, database(), of(declared, **left_out), *own, its_file, output)
