"""What docs/architecture.md says of the source, beside the layers that import-linter checks."""

import ast
import re

import pytest

from tests.support.public_data import ROOT

MODULES = {
    path.relative_to(ROOT / "sqlmine").as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "sqlmine").rglob("*.py")
}


def test_every_join_and_group_by_is_in_a_file():
    inline = [
        (name, part.value)
        for name, text in MODULES.items()
        for statement in ast.walk(ast.parse(text))
        if isinstance(statement, ast.Assign | ast.Call | ast.Return)
        for part in ast.walk(statement)
        if isinstance(part, ast.Constant) and re.search(r"\bJOIN\b|GROUP BY", str(part.value))
    ]
    assert inline == []


def test_each_query_is_filed_where_its_code_is():
    def is_used_there(path):
        folder = path.parent.relative_to(ROOT / "sql").as_posix()
        return any(f'{path.stem}"' in text for name, text in MODULES.items() if name.startswith(folder))

    assert [path for path in (ROOT / "sql").rglob("*.sql") if not is_used_there(path)] == []


@pytest.mark.parametrize("forbidden", [r"workspace\.engine", "import sqlglot|from sqlglot"])
def test_miners_leave_engines_and_trees_alone(forbidden):
    miners = [name for name in MODULES if not name.startswith(("engines/", "results/", "store.py"))]
    assert [name for name in miners if re.search(forbidden, MODULES[name])] == []


def test_the_page_names_real_files():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    files = re.findall(r"`([\w/]+\.py)`", page)
    tests = [path.as_posix() for path in (ROOT / "tests").rglob("*.py")]
    assert len(files) > 10
    assert [
        name for name in files if not any(f"/{each}".endswith(f"/{name}") for each in [*MODULES, *tests])
    ] == []
