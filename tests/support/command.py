import shlex

from click.testing import CliRunner

from sqlmine.cli import main


def command(line, *, fails=False):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result
