"""The six patients, and published counts of reducts."""

import logging
from collections import Counter

import pytest
from pytest import approx

import sqlmine
from tests.support.command import command
from tests.support.public_data import public
from tests.support.rough import reducts_of
from tests.support.tables import PATIENTS, WEATHER, rules_of

NUMBERED = PATIENTS.assign(patient=range(1, 7))
LOCAL_REDUCTS = {
    1: [("sex", "symptom"), ("smoking", "symptom")],
    2: [("smoking",), ("age", "sex"), ("disease", "sex"), ("sex", "symptom")],
    3: [("disease",), ("symptom",), ("age", "sex")],
    4: [("disease",), ("symptom",)],
    5: [("symptom",)],
    6: [("disease",), ("symptom",)],
}


def short(model):
    """Each rule as its values and its class."""
    return {(" ".join(sorted(each.split("'")[1] for each in tests)), y) for tests, y in rules_of(model)[:-1]}


def members(duck, test):
    joined = f"SELECT patient FROM patients JOIN a_blocks USING (x) WHERE {test} ORDER BY 1"
    return "".join(str(patient) for (patient,) in duck.sql(joined))


@pytest.mark.parametrize(
    ("name", "sizes", "dependency"),
    [
        ("age", [4, 2], 0),
        ("sex", [4, 2], 0),
        ("disease", [3, 2, 1], 3),
        ("symptom", [2, 2, 2], 4),
        ("smoking", [5, 1], 1),
    ],
)
def test_blocks_and_dependency(name, sizes, dependency):
    found = sqlmine.approximations(PATIENTS, target="stay", columns=name)
    assert (list(found.blocks.block_size), found.dependency) == (sizes, approx(dependency / 6))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("disease", {"medium": ("", "125"), "long": ("34", "12345"), "short": ("6", "1256")}),
        ("symptom", {"medium": ("", "12"), "long": ("34", "1234"), "short": ("56", "56")}),
    ],
)
def test_users_label_their_rows_by_a_join(duck, name, expected):
    duck.con.from_df(NUMBERED.rename(columns={name: "x"})).create("patients")
    found = sqlmine.approximations("patients", con=duck.con, into="a", target="stay", columns="x")
    for stay, (lower, upper) in expected.items():
        assert members(duck, f"lower_of = '{stay}'") == lower
        assert members(duck, f"LIST_CONTAINS(upper_of, '{stay}')") == upper
        counts = found.classes.set_index("class").loc[stay, ["boundary_count", "accuracy"]]
        assert list(counts) == [len(upper) - len(lower), len(lower) / len(upper)]
    assert members(duck, "is_contradictory") == expected["medium"][1]


@pytest.mark.parametrize("method", ["lazy", "bottom-up", "top-down"])
def test_reducts_and_keys(method):
    found = sqlmine.reducts(PATIENTS, target="stay", method=method)
    assert (reducts_of(found), found.core, found.is_partial) == (LOCAL_REDUCTS[1], ["symptom"], False)
    attributes = found.attributes.set_index("attribute")
    assert attributes.share.to_dict() == {"symptom": 1, "sex": 0.5, "smoking": 0.5, "age": 0, "disease": 0}
    assert attributes.significance.symptom == approx(2 / 6) == attributes.significance.sum()
    keys = sqlmine.reducts(PATIENTS, exclude="stay", method=method)
    assert reducts_of(keys) == [("age", "sex", "symptom"), ("age", "smoking", "symptom")]
    for patient, expected in LOCAL_REDUCTS.items():
        local = sqlmine.reducts(NUMBERED, target="stay", method=method, key="patient", record=patient)
        assert reducts_of(local) == expected


def test_the_trace_names_two_records_that_contradict():
    options = {"target": "stay", "method": "top-down", "trace": True}
    first = sqlmine.reducts(NUMBERED, key="patient", **options).trace.query("fate == 'insufficient'").iloc[0]
    assert (first.attributes, {first.first_record, first.second_record}) == (
        ["age", "disease", "sex", "smoking"],
        {"1", "5"},
    )
    trace = sqlmine.reducts(PATIENTS, **options).trace.dropna().iloc[0]
    assert "age=20-29, sex=female, disease=chronic, symptom=mild, smoking=no => medium" in list(trace[-2:])


def test_the_ten_minimal_rules():
    model = sqlmine.rough_rules(NUMBERED, target="stay", method="all", key="patient")
    expected = {
        "medium": ["female mild", "mild no"],
        "long": ["yes", "20-29 male", "chronic male", "male mild", "fever", "severe-chronic"],
        "short": ["severe-acute", "typhoid"],
    }
    assert short(model) == {(values, stay) for stay, rules in expected.items() for values in rules}
    local = [(patient, tuple(names)) for patient, names, _ in model.rows("local_reducts")[1]]
    assert local == [(patient, names) for patient, each in LOCAL_REDUCTS.items() for names in each]
    fever = model.rules[model.rules.rule.str.contains("fever")].iloc[0]
    assert (fever.correct, fever.accuracy, fever.coverage, fever.is_certain) == (2, 1, approx(2 / 3), True)


def test_the_rules_of_a_reduct():
    options = {"target": "stay", "reduct": ["symptom", "smoking"]}
    blocks = {
        ("no severe-chronic", "long"),
        ("no severe-acute", "short"),
        ("mild no", "medium"),
        ("mild yes", "long"),
    }
    assert short(sqlmine.rough_rules(PATIENTS, **options)) == blocks
    shortened = {
        ("severe-chronic", "long"),
        ("severe-acute", "short"),
        ("mild no", "medium"),
        ("yes", "long"),
    }
    assert short(sqlmine.rough_rules(PATIENTS, **options, shorten=True)) == shortened


def test_the_weather():
    found = sqlmine.reducts(WEATHER, target="play")
    assert (list(found.reducts["size"]), found.core) == ([3, 3], ["outlook", "windy"])


@pytest.mark.parametrize(
    ("name", "sizes", "core"),
    [
        ("zoo", {5: 7, 6: 18, 7: 8}, 2),
        ("lymphography", {6: 1, 7: 52, 8: 175, 9: 156, 10: 36, 11: 4}, 0),
        ("mushroom", {4: 13, 5: 150, 6: 77, 7: 40, 8: 12}, 0),
        ("tic-tac-toe", {8: 9}, 0),
        ("kr-vs-kp", {29: 4}, 27),
        ("vote", {9: 1, 10: 1, 13: 1}, 7),
        ("soybean", {11: 29, 12: 49, 13: 351, 14: 135, 15: 6}, 8),
        ("breast-cancer", {8: 1}, 8),
    ],
)
@pytest.mark.parametrize("preserve", ["positive-region", "generalised-decision"])
def test_published_counts(name, sizes, core, preserve):
    found = sqlmine.reducts(public(f"tables/{name}.parquet"), target="class", preserve=preserve)
    assert (Counter(found.reducts["size"]), len(found.core)) == (sizes, core)


def test_letter():
    assert len(sqlmine.reducts(public("tables/letter.parquet"), target="class").reducts) == 61


def test_the_commands(tmp_path):
    NUMBERED.to_csv(path := tmp_path / "patients.csv", index=False)
    assert "degree is 0.5" in command(f"approximations {path} --target stay --columns disease").stderr
    assert "{smoking}" in command(f"reducts {path} --target stay --key patient --record 2").stdout
    assert "ELSE stay = 'long'" in command(f"rough-rules {path} --target stay --exclude patient").stdout
    assert "--shortest" in command(f"reducts {path} --target stay --max-reducts 1", fails=True).stderr


def test_greedy_copies_no_record_before_it_has_chosen_a_column(caplog):
    with caplog.at_level(logging.DEBUG, "sqlmine.sql"):
        found = sqlmine.reducts(
            "SELECT n % 2 AS a, n AS b, n % 2 AS y FROM RANGE(6) t(n)", target="y", method="greedy"
        )
    assert list(found.reducts["attributes"]) == [["a"]]
    assert "keep_unresolved" not in [getattr(record, "step", "") for record in caplog.records]
