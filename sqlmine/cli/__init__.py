"""The `sqlmine` command: a thin layer on the public functions."""

import click
from click.shell_completion import shell_complete

from sqlmine.cli import association, classification, models, rough, stored
from sqlmine.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="sqlmine")
def main() -> None:
    """Mine rules where the data already lives."""


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands and options in a shell.

    \b
    sqlmine completion bash >> ~/.bashrc
    """
    shell_complete(main, {}, "sqlmine", "_SQLMINE_COMPLETE", f"{shell}_source")


for _module in (association, classification, models, rough, stored):
    for _member in vars(_module).values():
        if isinstance(_member, click.Command):
            main.add_command(_member)
