"""The manual's snippets run, and it leaves out no command, keyword or result column."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sqlmine
from sqlmine.cli import main
from tests.support.baskets import LONG, frame, lines
from tests.support.command import command
from tests.support.public_data import ROOT
from tests.support.tables import PATIENTS

PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
SNIPPET = re.compile(r"(?ms)^```(python|sql|sh)\n(.*?)^```")
FUNCTIONS = {"itemsets": "frequent_itemsets", "rules": "association_rules"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    subprocess.run([sys.executable, ROOT / "examples" / "make_shop.py"], cwd=folder, check=True)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if SNIPPET.search(text)])
def test_the_snippets_run(shop, tmp_path, monkeypatch, request, page):
    """But for those that install or benchmark: see test_installation.py."""
    monkeypatch.chdir(shutil.copytree(shop, tmp_path / "shop"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    if "dbapi.connect(url)" in PAGES[page]:
        replica = request.getfixturevalue("postgres")
        replica.create("order_lines", {"order_id": "INT", "sku": "TEXT"}, lines(["ab", "a"]))
        names["url"] = replica.url
    for language, code in SNIPPET.findall(PAGES[page]):
        if language == "python":
            exec(code, names)
        elif language == "sql":
            assert names["con"].execute(code).fetchall() or code.startswith("CREATE")
        elif not re.search("pip install|-m benchmarks", code):
            if "con" in names:
                names.pop("con").close()
            subprocess.run(["bash", "-e", "-c", code], check=True)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", PAGES[page])
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []
    assert page == "README.md" or f"({page})" in PAGES["README.md"]


@pytest.mark.parametrize("name", main.commands)
def test_a_command_is_documented_and_has_its_functions_keywords(name):
    assert f"`{name}`" in PAGES["docs/commands.md"]
    assert f"  sqlmine {name} " in command(f"{name} --help").stdout
    if (function := FUNCTIONS.get(name, name.replace("-", "_"))) in sqlmine.__all__:
        keywords = inspect.signature(getattr(sqlmine, function)).parameters.keys() - {"others"}
        assert keywords <= {each.name for each in main.commands[name].params}


def test_every_result_column_is_documented():
    orders, stay = frame(["ab"] * 2).assign(revenue=1), {"target": "stay"}
    rules = sqlmine.sweep(
        orders, **LONG, trace=True, p_values=True, sums="revenue", hierarchy="SELECT 'a', 'k'"
    )
    model = sqlmine.c45_rules(PATIENTS, **stay)
    results = [
        rules,
        rules.evaluate(orders),
        rules.backtest(orders),
        sqlmine.compare(orders.assign(shop=orders.basket), **LONG, by="shop", customer="revenue"),
        sqlmine.substitutes(orders, **LONG, customer="revenue"),
        model,
        model.evaluate(PATIENTS),
        sqlmine.discretize(orders),
        sqlmine.approximations(PATIENTS, **stay, columns=[]),
        sqlmine.reducts(PATIENTS, **stay, trace=True),
        sqlmine.rough_rules(PATIENTS, **stay, method="all", key="age"),
    ]
    page = PAGES["docs/results.md"]
    for result in results:
        for key in result.tables:
            documented = re.findall(r"`(\w+)`", "".join(re.findall(rf"(?m)^\| `_{key}` .*", page)))
            assert {each.name.removeprefix("old_") for each in result.describe(key)} <= {
                *documented,
                *result.by,
            }, key
    for output, given in [(rules.recommend(orders), orders), (model.predict(PATIENTS), PATIENTS)]:
        assert [name for name in output.rows()[0] if name not in given and f"`{name}`" not in page] == []
