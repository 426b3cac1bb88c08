"""Run a public function for a command: results to standard output, all else to standard error."""

import logging
import re
import shutil
import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import click
lazy from rich.console import Console
lazy from rich.text import Text

import sqlmine
from sqlmine.cli.options import KEYWORD, TABLE_ROWS, dashed
from sqlmine.progress import log, shown_by
from sqlmine.report.values import visible
from sqlmine.sources.baskets.keywords import BasketKeywords
from sqlmine.sources.files.file import FILE_OPTIONS
lazy from sqlmine.engines.base import Row
lazy from sqlmine.report import export
lazy from sqlmine.report.terminal import plain
lazy from sqlmine.results.handle import Handle


def run(function: Callable[..., Handle], options: dict[str, Any]) -> None:
    """Call `function` with the options that were given, and print its result."""
    with reporting(options.pop("show_sql")):
        _call(function, options)


def run_method(method: str, options: dict[str, Any]) -> None:
    """The same for a method of a stored result."""
    with stored_method(method, options) as function:
        _call(function, options)


@contextmanager
def stored_method(method: str, options: dict[str, Any]) -> Iterator[Callable[..., Any]]:
    """Takes the result's name and its database out of `options`."""
    name, con = options.pop("name"), options.pop("con")
    with reporting(options.pop("show_sql", False)), sqlmine.load(name, con=con) as result:
        if not hasattr(result, method):
            raise sqlmine.SqlmineError(
                f"{name!r} is a result of `{result.run.kind}`, which has no use for this command."
            )
        if not hasattr(result, "recommend"):
            for keyword in keywords(options).keys() & BasketKeywords.keywords():
                raise sqlmine.SqlmineError(f"`{keyword}` is only for association rules.")
        yield getattr(result, method)


def _call(function: Callable[..., Handle], options: dict[str, Any]) -> None:
    form, key, limit = (options.pop(name, None) for name in ("form", "table", "limit"))
    with progress():
        found = function(**keywords(options, signature(function).parameters))
    with found:
        show(found, form, key, limit)


def show(found: Handle, form: str, table: str | None, limit: int | None) -> None:
    is_preview = form == "table" and table is None
    shown = TABLE_ROWS if form == "table" and limit is None else limit
    say(f"{found.title()}.", *found.remarks())
    if is_preview and limit is None and (text := found.text()):
        print_text(text)
    else:
        print_rows(*(found.preview(shown) if is_preview else found.rows(table, shown)), form)


def print_text(text: str) -> None:
    click.echo("\n".join(map(visible, text.split("\n"))))


def keywords(options: dict[str, Any], taken: Container[str] = ()) -> dict[str, Any]:
    """The options that were given. Those about the file move into the source, unless they are `taken` as they are."""
    given = {name: value for name, value in options.items() if value is not None and value != ()}
    if about_file := {name: given.pop(name) for name in FILE_OPTIONS if name in given and name not in taken}:
        if "source" not in given:
            raise click.UsageError(f"{dashed(min(about_file))} is about SOURCE, which was not given.")
        if about_file.get("delimiter") == r"\t":
            about_file["delimiter"] = "\t"
        given["source"] = sqlmine.File(given["source"], **about_file)
    return given


def print_rows(header: list[str], rows: list[Row], form: str) -> None:
    if form == "table":
        click.echo(plain(header, rows, shutil.get_terminal_size().columns if sys.stdout.isatty() else 200))
    else:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        (export.write_csv if form == "csv" else export.write_json)(header, rows, sys.stdout)


def say(*sentences: str) -> None:
    click.echo(visible(" ".join(sentences)), err=True)


@contextmanager
def reporting(show_sql: bool = False) -> Iterator[None]:
    """Print the library's messages, and turn its errors into one line and an exit status."""
    log.addHandler(handler := _Printer())
    logging.getLogger("sqlmine.sql").setLevel(logging.DEBUG if show_sql else logging.NOTSET)
    try:
        yield
    except sqlmine.SqlmineError as error:
        raise click.ClickException(in_options(str(error))) from None
    except KeyboardInterrupt:
        say("Interrupted.")
        sys.exit(130)
    finally:
        log.removeHandler(handler)


@contextmanager
def progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    with (
        Console(stderr=True).status("Working") as status,
        shown_by(lambda text: status.update(Text(in_options(text)))),
    ):
        yield


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno != logging.INFO:
            print(in_options(record.getMessage(), record.name == "sqlmine"), file=sys.stderr)


def in_options(message: str, has_keywords: bool = True) -> str:
    """Messages name Python's keywords in backticks; a command's user knows them as options."""
    if has_keywords:
        message = KEYWORD.sub(_as_option, message)
    return "\n".join(map(visible, message.split("\n")))


def _as_option(found: re.Match[str]) -> str:
    option, value = dashed(found[1]), found[2]
    options = {flag for each in click.get_current_context().command.params for flag in each.opts}
    if option not in options and value is None:
        return found[0].replace("_", "-") if found[1] in sqlmine.__all__ else found[0]
    if value in (None, "True", "False"):
        return f"--no-{option[2:]}" if value == "False" else option
    return f"{option} {value}"
