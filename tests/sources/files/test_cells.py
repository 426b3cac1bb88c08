"""Numbers and dates as people write them, and the cells that are neither."""

import csv
import re
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import sqlmine
from sqlmine import File
from tests.support.baskets import itemsets_of
from tests.support.files import read, saved


def one_column(folder, cells):
    with (folder / "t.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([["x", "y"], *([cell, "p"] for cell in cells)])
    return folder / "t.csv"


def values(source):
    return [value for value, _ in read(source)[1]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,013", "$60,780"], [1013, 60780]),
        (["-$5.50", "$-6", "($1,200.00)", "$ 7", "8", "NA"], [-5.5, -6, -1200, 7, 8, None]),
        (["1.234,50 €", "7,00\xa0€", "-3 €"], [1234.5, 7, -3]),
        (["€1,013", "€60,780"], [1013, 60780]),
        (["$3.459", " $ -   "], [3.459, 0]),
        (["£3", "£1,000,000"], [3, 10**6]),
        (["R$ 1.234,56", "R$ 2,00"], [1234.56, 2]),
        (["₹1,23,456", "₹999"], [123456, 999]),
        (["CHF 1'234.50", "CHF 2"], [1234.5, 2]),
        (["11.5%", "-2 %", "0"], [11.5, -2, 0]),
        (["11,5%", "100%"], [11.5, 100]),
        (["−1.5", "2"], [-1.5, 2]),
        (["2%", "1%", "whole"], ["2%", "1%", "whole"]),
        (["$", "$$", "(1)"], ["$", "$$", "(1)"]),
    ],
)
def test_numbers_with_a_sign(tmp_path, cells, expected):
    assert values(one_column(tmp_path, cells)) == expected


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    st.sampled_from(["{}", "${}", "{} €", "EUR {}", "{}%"]),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_amount_in_any_style(tmp_path, cents, frame, marks):
    cells = [frame.format(f"{each / 100:,.2f}".translate(str.maketrans(",.", marks))) for each in cents]
    assert values(one_column(tmp_path, cells)) == [each / 100 for each in cents]


@pytest.mark.parametrize(
    ("cells", "message", "option", "expected"),
    [
        (["1.013 €", "950 €"], "`decimal=','`", {"decimal": ","}, [1013, 950]),
        (["980 kr", "25.500 kr"], "`decimal=','`", {"decimal": ","}, [980, 25500]),
        (["R$ 1.234", "R$ 5"], "`decimal=','`", {"decimal": ","}, [1234, 5]),
        (["€1,659", "€1,702"], "`decimal=','`", {"decimal": ","}, [1.659, 1.702]),
        (["1,659 €", "1,702 €"], "`decimal=','`", {"decimal": ","}, [1.659, 1.702]),
        (
            ["0000", *map(str, range(1950, 2008))],
            "'0000' on line 2",
            {"missing": "0000"},
            [None, *range(1950, 2008)],
        ),
        (["$5", "€5"], r"with '\$' and with '€'.*`categorical='x'`", {"categorical": "x"}, ["$5", "€5"]),
        (["0.5", "50%"], "with no sign and with '%'", {"categorical": "x"}, ["0.5", "50%"]),
    ],
)
def test_numbers_that_are_unclear(tmp_path, cells, message, option, expected):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        read(path := one_column(tmp_path, cells))
    assert values(File(path, **option)) == expected


def test_keys_items_and_targets_stay_as_written(tmp_path):
    path = saved(tmp_path, "t.csv", "k,price,off\n$1,$5,5%\n$1.0,$5,5%\n")
    assert itemsets_of(sqlmine.frequent_itemsets(path, basket="k", item="off")) == {("5%",): 2}
    assert itemsets_of(sqlmine.frequent_itemsets(path, columns="price")) == {("price=$5",): 2}
    assert sqlmine.one_r(path, target="off").rule_list.classes == ["5%"]
    paid = sqlmine.frequent_itemsets(path, basket="k", item="off", sums="price")
    assert list(paid.itemsets.price_of_baskets) == [10]


def test_a_model_scores_amounts_with_or_without_their_sign(tmp_path):
    rows = "".join(f'"${n * 1013:,}",{"ab"[n > 30]}\n' for n in range(1, 61))
    model = sqlmine.ripper(saved(tmp_path, "t.csv", f"income,y\n{rows}"), target="y")
    assert "31403 " in model.text() or "30390 " in model.text()
    for cells in (
        "1000\n50000",
        "01000\n50000",
        "-007\n$050000.5",
        "00007.5\n50000.0",
        '"$1,000"\n"$50,000"',
    ):
        assert list(model.predict(saved(tmp_path, "u.csv", f"income\n{cells}\n")).df().prediction) == [
            "a",
            "b",
        ]

    with pytest.raises(sqlmine.SqlmineError, match=r"'unknown' on line 3.*`missing='unknown'`\.$"):
        model.predict(saved(tmp_path, "u.csv", "income\n$9\nunknown\n"))


MASSES = "".join(f"{n / 2},{'ab'[n > 9]}\n" for n in [*range(25)] * 8)


@pytest.mark.parametrize(
    ("text", "cell", "line"),
    [
        (f"kg,\n{MASSES}", "kg", 2),
        (f'1,"two\nlines"\n\n{MASSES}zero,a\nabout 12,a\n', "zero", 205),
        ("-,a\n" * 5 + MASSES, "-", 2),
        (f'{MASSES}"1,5",a\n', "1,5", 202),
        (f"{MASSES}012,a\n", "012", 202),
    ],
    ids=["units", "two kinds", "dashes", "the other mark", "a leading zero"],
)
def test_a_stray_cell_does_not_turn_numbers_into_labels(tmp_path, text, cell, line):
    path = saved(tmp_path, "t.csv", f"mass,y\n{text}")
    with pytest.raises(
        sqlmine.SqlmineError, match=f"but also '{cell}' on line {line}. Delete.*`missing='{cell}'`"
    ):
        sqlmine.one_r(path, target="y")
    assert "mass < 4.75" in sqlmine.one_r(File(path, missing=[cell, "about 12"]), target="y").text()
    assert "mass = '0.5'" in sqlmine.one_r(File(path, categorical="mass"), target="y").text()


@pytest.mark.parametrize(
    ("spelling", "stray"),
    [
        ("2024-03-{:02}", "unknown"),
        ("2024-03-{:02}", "0000-00-00"),
        ("2024-03-{:02}", "2024-02-30"),
        ("2024-03-{:02}", "03/31/2024"),
        ("{:02}/03/2024 10:30", "-"),
        ("2024-03-{:02}T09:30:00Z", "TBD"),
    ],
)
def test_a_stray_cell_does_not_turn_dates_into_labels(tmp_path, spelling, stray):
    path = one_column(tmp_path, [*map(spelling.format, range(1, 26)), stray])
    with pytest.raises(sqlmine.SqlmineError, match=f"holds dates, but also '{stray}' on line 27"):
        read(path)
    assert [each and each.day for each in values(File(path, missing=stray))] == [*range(1, 26), None]
    assert values(File(path, categorical="x"))[-1] == stray


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-01", "2024-07-01"] * 20 + ["never"],
        [f"2024-03-{n:02}" for n in range(1, 26)] + ["never"] * 9,
        ["3.8.1", "3.9.2", "3.10.1"],
        [f"{n} High Street" for n in range(30)] + ["none"],
    ],
)
def test_other_mixtures_of_dates_and_words_are_labels(tmp_path, cells):
    assert values(one_column(tmp_path, cells)) == cells


def test_a_stray_cell_among_dates_in_a_given_format(tmp_path):
    path = one_column(tmp_path, [*(f"Mar-{n:02}-2024" for n in range(1, 26)), "TBD"])
    with pytest.raises(sqlmine.SqlmineError, match="holds dates, but also 'TBD'"):
        read(File(path, date_format="%b-%d-%Y"))


def test_a_format_that_fits_no_column_gets_a_note(tmp_path):
    path = saved(tmp_path, "t.csv", "x,y\n05|01|2024,p\n06|01|2024,q\n")
    notes = {
        each: sqlmine.one_r(File(path, delimiter=",", date_format=each), target="y").run.notes
        for each in ("%d|%m|%Y", "%Y|%m")
    }
    assert [each for each in notes if any("fits none" in note for note in notes[each])] == ["%Y|%m"]


def test_oranges_header_lines(tmp_path):
    rows = "".join(f"{n}\t{'ab'[n > 4]}\n" for n in range(10))
    with pytest.raises(sqlmine.SqlmineError, match="'continuous' on line 2"):
        read(saved(tmp_path, "t.tab", f"age\ty\ncontinuous\tdiscrete\nmeta\tclass\n{rows}"))


def test_a_stray_cell_in_a_workbook(tmp_path):
    book = Workbook()
    for row in [[], ["mass", "note"], [1, "two\nlines"], *([n, "p"] for n in range(30)), ["heavy", "p"]]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(sqlmine.SqlmineError, match="'heavy' in row 34"):
        read(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    "cells", [[*map(str, range(10))] * 9 + ["10+"], [f"{n * 990:05}" for n in range(9, 99)]]
)
def test_codes_that_are_mostly_numbers_are_labels(tmp_path, cells):
    assert values(one_column(tmp_path, cells)) == cells


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-15T09:30:00Z",
        "2024-03-15T09:30:00.0000000Z",
        "2024-03-15T09:30Z",
        "2024-03-15 10:30:00+01",
        "2024-03-15T15:00:00+05:30",
        "2024-03-15 04:30:00 -0500",
        "2024-03-15 09:30:00 UTC",
        "03/15/2024 10:30 AM +01:00",
        "Fri, 15 Mar 2024 09:30:00 GMT",
    ],
)
def test_a_time_with_a_zone(tmp_path, cell):
    assert values(one_column(tmp_path, [cell, "NA"])) == [datetime(2024, 3, 15, 9, 30, tzinfo=UTC), None]


def test_a_zone_in_a_given_format(tmp_path):
    source = File(one_column(tmp_path, ["20240315 10h30+0100"]), date_format="%Y%m%d %Hh%M%z")
    assert values(source) == [datetime(2024, 3, 15, 9, 30, tzinfo=UTC)]


def test_a_given_format_leaves_room_for_times_and_other_columns(tmp_path):
    path = saved(tmp_path, "t.csv", "a,b\n01/02/2024 10:00,2024-05-06\n")
    assert read(File(path, date_format="%d/%m/%Y"))[1] == [(datetime(2024, 2, 1, 10), date(2024, 5, 6))]


@pytest.mark.parametrize(
    ("date_format", "cell", "expected"),
    [
        ("%b-%y", "Mar-24", date(2024, 3, 1)),
        ("%Y%m%d", "20240102", date(2024, 1, 2)),
        ("%Y%m%d", "202411", 202411),
        ("%Y", "1705", 1705),
    ],
)
def test_a_given_format_comes_first(tmp_path, date_format, cell, expected):
    assert values(File(one_column(tmp_path, [cell]), date_format=date_format)) == [expected]


def test_a_format_that_starts_with_the_year_leaves_other_dates_alone(tmp_path):
    path = saved(tmp_path, "t.csv", "a,b\n20240105,25/01/2024\n")
    assert read(File(path, date_format="%Y%m%d"))[1] == [(date(2024, 1, 5), date(2024, 1, 25))]


def test_a_given_order_of_day_and_month_is_not_overruled(tmp_path):
    with pytest.raises(sqlmine.SqlmineError, match="do not all fit `date_format"):
        read(File(one_column(tmp_path, ["01/02/2024", "13/02/2024"]), date_format="%m/%d/%Y"))


def test_years_of_two_digits(tmp_path):
    assert values(one_column(tmp_path, ["16-Mar-79", "16-Mar-24"])) == [date(1979, 3, 16), date(2024, 3, 16)]
    path = one_column(tmp_path, ["16-Mar-40", "16-Mar-68", "16-Mar-79", "16-Mar-05"])
    with pytest.raises(sqlmine.SqlmineError, match="may be 1968 or 2068") as refusal:
        read(path)
    (advised,) = re.findall("`date_format='(.*)'`", str(refusal.value))
    assert [day.year for day in values(File(path, date_format=advised))][1:] == [1968, 1979, 2005]
    assert [day.year for day in values(File(path, date_format="%d-%b-%y until 2039"))] == [
        1940,
        1968,
        1979,
        2005,
    ]
    assert [day.year for day in values(File(path, date_format="%d-%b-%y until 2099"))] == [
        2040,
        2068,
        2079,
        2005,
    ]


def test_a_target_with_a_mark_for_no_value(tmp_path):
    path = saved(tmp_path, "t.csv", "x,sex\n1,F\n2,M\n3,NA\n4,F\n")
    assert "pass `missing='NA'`" in sqlmine.one_r(path, target="sex").run.notes[0]
    model = sqlmine.one_r(File(path, missing="NA"), target="sex")
    assert (model.rule_list.classes, model.run.rows_skipped, model.run.notes) == (
        ["F", "M"],
        {"no target": 1},
        [],
    )


@pytest.mark.parametrize("other", ["CAFÉ", "café.", "cafe\u0301", "\uff43af\xe9"])
def test_labels_that_look_alike_stay_apart_with_a_note(tmp_path, other):
    path = saved(tmp_path, "t.csv", f"k,item\n1,café\n1,tea\n2,{other}\n")
    found = sqlmine.frequent_itemsets(path, basket="k", item="item", min_count=1, max_length=1)
    assert itemsets_of(found) == {("café",): 1, ("tea",): 1, (other,): 1}
    ragged = sqlmine.frequent_itemsets(saved(tmp_path, "u.csv", f"café,tea\n{other}\n"), shape="ragged")
    for result in (found, ragged, sqlmine.one_r(path, target="item")):
        assert "are counted apart" in result.run.notes[0]
