"""A keyword is declared once, and its function, command, estimator and `_run` all follow."""

import inspect
import subprocess
import sys
import typing

import pytest

import sqlmine
from sqlmine.classification.keywords import RipperCall
from sqlmine.cli.options import of
from sqlmine.keywords import Keywords, integer
from sqlmine.sklearn import RipperClassifier
from tests.support.command import command
from tests.support.tables import PATIENTS


def test_a_function_shows_its_flat_keywords():
    signature = inspect.signature(sqlmine.ripper)
    assert str(signature).startswith(
        "(source: object, *, con: object = None, into: str | None = None, target"
    )
    assert (signature.parameters["folds"].default, signature.return_annotation.__name__) == (3, "Model")
    assert "folds: One of this many folds is the pruning set." in sqlmine.ripper.__doc__
    assert [*typing.get_type_hints(sqlmine.ripper)] == [*signature.parameters, "return"]
    assert RipperClassifier().folds == 3
    assert "is the pruning set. Default: 3." in " ".join(command("ripper --help").stdout.split())


def test_an_option_is_made_of_the_declaration_alone():
    class Other(Keywords):
        beam_width: int = integer(7, "Goes with `max_rules`.")

    (option,) = of(Other)(lambda: None).__click_params__
    assert (option.opts, option.help) == (["--beam-width"], "Goes with --max-rules. Default: 7.")


@pytest.mark.parametrize("caught", [TypeError, sqlmine.SqlmineError])
def test_an_unknown_keyword_is_named_with_the_nearest(caught):
    with pytest.raises(caught, match=r"`ripper` has no argument 'fold'\. Did you mean 'folds'"):
        sqlmine.ripper(PATIENTS, target="stay", fold=2)


def test_a_call_is_frozen_and_shows_no_secret():
    call = RipperCall("SELECT 'hunter2'", con="postgresql://u:hunter2@h/d", target="y", max_rules=4)
    with pytest.raises(AttributeError):
        call.folds = 1
    assert "hunter2" not in f"{call!r} {call.recorded()}"
    assert (call.recorded()["max_rules"], call.recorded()["seed"], "into" in call.recorded()) == (4, 1, False)


def test_none_is_refused_where_it_means_nothing():
    with pytest.raises(sqlmine.SqlmineError, match="`folds` must be a whole number of at least 2, not None"):
        sqlmine.ripper(PATIENTS, target="stay", folds=None)


def test_the_folder_discretize_does_not_hide_the_function():
    code = "import sqlmine.store, sqlmine; print(sqlmine.discretize.__qualname__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "discretize\n"


def test_a_missing_keyword_names_the_function():
    with pytest.raises(TypeError, match=r"^ripper\(\) missing .* 'target'"):
        sqlmine.ripper(PATIENTS)
