"""ARFF, against Weka's own reading of it."""

import csv
import io
import subprocess
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

import sqlmine
from tests.conftest import require
from tests.support.baskets import AB, itemsets_of
from tests.support.files import read, saved

SAMPLES, WEKA = Path("/usr/share/doc/weka/examples"), "/usr/share/java/weka.jar"
# Prints each value as Weka holds it: a number, or the text in hexadecimal.
DUMP = """
import weka.core.*;
public class Dump { public static void main(String[] paths) throws Exception {
  for (String path : paths) {
    Instances rows = new Instances(new java.io.FileReader(path));
    for (int r = 0; r < rows.numInstances(); r++) {
      StringBuilder line = new StringBuilder(path);
      for (int c = 0; c < rows.numAttributes(); c++) {
        Instance row = rows.instance(r);
        line.append(",").append(row.isMissing(c) ? "" : rows.attribute(c).isNumeric() ? "" + row.value(c)
          : "x" + java.util.HexFormat.of().formatHex(row.stringValue(c).getBytes("UTF-8")));
      }
      System.out.println(line);
}}}}"""
AWKWARD = r"""% made up
@RELATION 'a relation'

@attribute total {low, high} % a remark
@attribute	tabbed	integer
@attribute x{p,q}
@ATTRIBUTE "it's, {odd}" { 'a b', "c,d" , '?', 'e\'f', 007}
@attribute note String
@Data % the rows
low, 1.8, p, 'a b', '50% off'   % a remark
high 010 q "c,d" "tab\there, \"quoted\"\nand \101"

?,?,?,'?',?
low,-1e3,p,'e\'f',x
{1 2.5, 3 007, 4 y}
"""


def arff(folder, attributes, rows):
    header = "".join(f"@attribute {each}\n" for each in attributes)
    return saved(folder, "t.arff", f"@relation r\n{header}@data\n{rows}\n")


@pytest.mark.slow
def test_wekas_samples_are_read_as_weka_reads_them(tmp_path):
    require(SAMPLES.is_dir(), "Debian's package weka")
    paths = [*SAMPLES.glob("*.arff"), saved(tmp_path, "awkward.arff", AWKWARD)]
    printed = subprocess.check_output(
        ["java", "-cp", WEKA, saved(tmp_path, "Dump.java", DUMP), *paths], text=True
    )

    def value(cell):
        return (
            bytes.fromhex(cell[1:]).decode().strip(" \t")
            if cell[:1] == "x"
            else float(cell)
            if cell
            else None
        )

    expected = {path: [] for path in paths}
    for path, *cells in csv.reader(io.StringIO(printed)):
        expected[Path(path)].append(tuple(map(value, cells)))
    assert len(paths) > 20
    for path, rows in expected.items():
        assert read(path)[1] == rows, path


@pytest.mark.slow
def test_the_supermarket_gives_wekas_itemsets():
    """As Weka's Apriori lists them for a support of 0.15."""
    require(SAMPLES.is_dir(), "Debian's package weka")
    found = sqlmine.frequent_itemsets(SAMPLES / "supermarket.arff", shape="wide", min_count=694)
    assert list(found.table("levels").frequent)[:6] == [44, 380, 910, 633, 105, 1]


def test_what_weka_allows(tmp_path):
    names, rows, _ = read(saved(tmp_path, "t.arff", AWKWARD))
    assert names == ["total", "tabbed", "x", "it's, {odd}", "note"]
    assert rows == [
        ("low", 1.8, "p", "a b", "50% off"),
        ("high", 10, "q", "c,d", 'tab\there, "quoted"\nand A'),
        (None, None, None, "?", None),
        ("low", -1000, "p", "e'f", "x"),
        ("low", 2.5, "p", "007", "y"),
    ]


@pytest.mark.parametrize(
    ("declared", "cell", "expected"),
    [
        ("", "2001-04-03T12:12:12", datetime(2001, 4, 3, 12, 12, 12)),
        ('"yyyy-MM-dd HH:mm:ss.SSS"', '"2001-04-03 12:12:12.250"', datetime(2001, 4, 3, 12, 12, 12, 250_000)),
        ("dd/MM/yyyy", "03/04/2001", date(2001, 4, 3)),
        ("", "2001-04-03T12:12:12Z", datetime(2001, 4, 3, 12, 12, 12)),
        ("'d MMM yy'", "'3 April 65'", date(1965, 4, 3)),
        ("dd/MM/yy", "03/04/1901", date(1901, 4, 3)),
        ("yyyyMMdd", "20010403", date(2001, 4, 3)),
        ("'d MMM yy'", "'3 Apr 65'", date(1965, 4, 3)),
        ("\"yyyy-MM-dd'T'HH:mmZ\"", "2001-04-03T12:12+0200", datetime(2001, 4, 3, 10, 12, tzinfo=UTC)),
        (
            "'EEE MMM dd HH:mm:ss z yyyy'",
            "'Tue Apr 03 12:12:12 UTC 2001'",
            datetime(2001, 4, 3, 12, 12, 12, tzinfo=UTC),
        ),
        ("'hh:mm a'", "'01:30 PM'", datetime(1970, 1, 1, 13, 30)),
    ],
)
def test_dates(tmp_path, declared, cell, expected):
    assert read(arff(tmp_path, [f"at date {declared}"], f"{cell}\n?"))[1] == [(expected,), (None,)]


@pytest.mark.parametrize(
    ("labels", "rows"), [("{0,1}", "1,1\n1,0"), ("{0,1}", "{0 1, 1 1}\n{0 1}"), ("{t}", "t,t\nt,?")]
)
@pytest.mark.parametrize("shape", ["one-hot", None])
def test_flags(tmp_path, labels, rows, shape):
    found = sqlmine.frequent_itemsets(
        arff(tmp_path, [f"a {labels}", f"b {labels}"], f"{rows}\n?,?"), shape=shape
    )
    assert (itemsets_of(found), found.run.summary["baskets"]) == (AB, 3)


def test_large_numbers_and_a_label_called_total(tmp_path):
    rows = read(arff(tmp_path, ["x {p,Total}", "n real", "big real"], "p,1,1\np,2,2.5E15\nTotal,3,1"))[1]
    assert rows == [("p", 1, 1), ("p", 2, 2.5e15), ("Total", 3, 1)]


def test_the_weights_of_rows(tmp_path):
    path = arff(tmp_path, ["x {p,q}", "y {a,b}"], "p,a\np,a\np,b,{5}\n{0 q}, {2}")
    assert "'instance_weight'" in sqlmine.one_r(path, target="y").run.notes[0]
    weighed = sqlmine.one_r(path, target="y", weight="instance_weight")
    scored = weighed.predict(path).df()
    assert (weighed.run.notes, list(scored.prediction), list(scored)[:3]) == (
        [],
        [*"bbba"],
        ["x", "y", "prediction"],
    )


@pytest.mark.parametrize(
    ("attribute", "row", "message"),
    [
        ("x numeric", "abc", "Line 4: 'abc' is not a number"),
        ("x {p,q}", "r", "Line 4: 'r' is not among the labels of 'x'"),
        ("x numeric", "1,2", "should be 1 values but there are 2"),
        ("x string", "'open", "is not closed"),
        ("x numeric", "{1 2}", "a sparse row"),
        ("x date", "yesterday", "is not a date of the form"),
        ("x relational", "1", "Line 2: 'x' is relational"),
        ("x date 'yyyy-mm-dd HH:mm'", "?", "names a field twice"),
        ("x text", "1", "not 'text'"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, attribute, row, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        read(arff(tmp_path, [attribute], row))
