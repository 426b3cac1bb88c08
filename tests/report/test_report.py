"""The report, in a real browser with the network off; and results in a real notebook."""

import shutil

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from playwright.sync_api import sync_playwright

import sqlmine
from tests.conftest import require
from tests.support.baskets import LONG, frame, lines
from tests.support.command import command
from tests.support.tables import PATIENTS

SCRIPT, LINK = "<script>", "</script><a href='x'>%{x}"
BASKETS = [[SCRIPT, LINK]] * 3 + [["tea", "jam"]] * 9 + [["tea"]] * 3
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "chromium")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def view(browser, tmp_path):
    page, problems = browser.new_page(offline=True, viewport={"width": 390, "height": 800}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, problems.append)
    page.on("request", lambda request: request.url.startswith("file:") or problems.append(request))

    def show(result, *others):
        page.goto(result.report(tmp_path / "r.html", *others).as_uri())
        assert page.locator(".chart .plot-container").count() == sum(
            len(each.charts()) for each in (result, *others)
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        return page

    yield show
    page.close()
    assert problems == []


def test_search_sort_and_filter(view):
    page = view(sqlmine.association_rules(frame(BASKETS), **LONG))

    def shown():
        return [
            text.splitlines()[0] for text in page.locator("tbody tr:visible td:first-child").all_inner_texts()
        ]

    assert shown()[:2] == [f"{{{LINK}}} => {{{SCRIPT}}}", f"{{{SCRIPT}}} => {{{LINK}}}"]
    assert SCRIPT in page.locator("svg text").all_text_contents() and page.locator("a").count() == 0
    page.get_by_label("Search").fill("JAM tea")
    assert shown() == ["{jam} => {tea}", "{tea} => {jam}"]
    assert "Of the 12 baskets with tea, 9 (75%) also hold jam, against 60.0% of all 15." in page.inner_text(
        "tbody"
    )
    for _ in range(2):
        page.get_by_role("button", name="confidence").click()
    assert shown() == ["{tea} => {jam}", "{jam} => {tea}"]
    page.get_by_label("Least confidence").fill("0.8")
    assert shown() == ["{jam} => {tea}"]


def test_every_kind_of_result(view):
    rows = pd.concat(frame(BASKETS).assign(shop=shop) for shop in (SCRIPT, None))
    patients = PATIENTS.replace("long", SCRIPT)
    swept = sqlmine.sweep(rows, **LONG, by="shop", min_confidence=[0.5, 0.9])
    model = sqlmine.one_r(patients, target="stay")
    results = [
        swept.evaluate(rows[:4]),
        sqlmine.frequent_itemsets(rows, **LONG),
        sqlmine.association_rules(rows[:1], **LONG),
        model,
        model.evaluate(patients),
        sqlmine.reducts(patients, target="stay"),
        sqlmine.approximations(patients, target="stay", columns="age"),
        sqlmine.discretize(rows, bins=2),
    ]
    assert list(swept.charts()) == ["sweep", "scatter", "graph", "levels", "groups"]
    page = view(swept, *results)
    assert page.locator("h1").all_inner_texts() == [each.title() for each in (swept, *results)]
    assert "★ symptom" in page.locator("svg text").all_text_contents()


def test_the_query_fetches_the_rows_that_are_shown(view, every_db):
    every_db.create(
        "lines", {"basket": "INT", "item": "TEXT", "shop": "INT"}, [(*each, 1) for each in lines(BASKETS)]
    )
    page = view(
        sqlmine.association_rules("lines", con=every_db.con, into="r", **LONG, by="shop", max_length=2)
    )
    shown = [text.splitlines()[0] for text in page.locator("td:first-child").all_inner_texts()]
    assert [row[2] for row in every_db.sql(page.locator("pre").text_content())] == shown


@pytest.mark.parametrize(("items", "width"), [(13, 1), (7, 2_000)])
def test_a_huge_result_makes_a_small_file(tmp_path, items, width):
    result = sqlmine.association_rules(frame([[f"{'<' * width}{n}" for n in range(items)]]), **LONG)
    page = result.report(tmp_path / "r.html").read_text(encoding="utf-8")
    assert len(page.encode()) < 10e6 and f"of {3**items - 2 ** (items + 1) + 1:,} rows" in page


def test_the_command_replaces_only_html(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("rule-set --target y --rules 'n = 1 => a' --db a.duckdb --into m")
    for _ in range(2):
        assert "Wrote r.html" in command("report m --db a.duckdb --output r.html").stderr
    assert "will not be replaced" in command("report m --db a.duckdb --output a.duckdb", fails=True).stderr


def test_a_notebook_shows_progress_and_then_html():
    cell = """
import sqlmine, sqlmine.progress
sqlmine.progress._NOTEBOOK_INTERVAL = 0
sqlmine.frequent_itemsets("SELECT 1 AS basket, '<script>' AS item", basket="basket", item="item")"""
    client, said = NotebookClient(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])), []
    handle = client.process_message
    client.process_message = lambda message, *rest: (
        said.append(str(message["content"])) or handle(message, *rest)
    )
    progress, result = client.execute().cells[0].outputs
    assert "Level 1: 1 frequent" in "".join(said) and progress.data["text/plain"] == ""
    assert "<td>{&lt;script&gt;}</td>" in result.data["text/html"]
