"""The `sqlmine` command: a thin layer on the public functions."""

import click

from sqlmine import __version__
from sqlmine.cli import association, classification, models, rough, stored


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="sqlmine")
def main() -> None:
    """Mine rules where the data already lives."""


for _module in (association, classification, models, rough, stored):
    for _member in vars(_module).values():
        if isinstance(_member, click.Command):
            main.add_command(_member)
