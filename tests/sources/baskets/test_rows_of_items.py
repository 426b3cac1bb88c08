"""Baskets packed in a cell, spread over slots, or written as flags; and the signs of a misreading."""

import csv
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from sqlmine import File
from tests.support.baskets import AB, LONG, brute_itemsets, frame, itemsets_of
from tests.support.command import command
from tests.support.files import saved

RAGGED, ONE_HOT = {"shape": "ragged"}, {"shape": "one-hot"}


def mine(source, **options):
    with sqlmine.frequent_itemsets(source, min_count=1, **options) as result:
        return itemsets_of(result), result.run


@pytest.mark.parametrize("split", ["|", " ", "\\E."])
def test_split(every_db, split):
    rows = [(1, f" a{split}\tb {split}{split}a"), (2, "a"), (3, split), (4, None)]
    source = every_db.create("t", {"basket": "INT", "item": "TEXT"}, rows)
    found, run = mine(source, con=every_db.con, split=split, **LONG)
    assert (found, run.rows_skipped, run.summary["baskets"]) == (AB, {"no item": 2}, 2)


def test_split_with_groups_sums_and_new_baskets(db):
    rows = pd.DataFrame({"products": ["a,b", "a", None], "shop": "x", "paid": [3, 4, 5]})
    rules = sqlmine.association_rules(
        rows, con=db.con, into="r", item="products", split=",", by="shop", sums="paid", min_count=1
    )
    assert list(rules.rules.paid_of_baskets) == [3, 3]
    assert list(rules.recommend(rows.assign(products="b, c").head(1), into="o").df().recommendation) == ["a"]


@pytest.mark.parametrize(
    ("text", "options"),
    [('id,products\n0,"a,b"\n1,a\n', {"basket": "id", "item": "products"}), ('"a,b"\na\n', RAGGED)],
)
def test_packed_baskets_point_at_split(tmp_path, text, options):
    path = saved(tmp_path, "t.csv", text)
    for function in (sqlmine.frequent_itemsets, sqlmine.association_rules):
        (note,) = function(path, **options).run.notes
        assert note.startswith("Every basket has one item. If 'a,b' is several items, pass `split=','`")
    found, run = mine(path, split=",", **options)
    assert (found, run.notes) == (AB, [])


def test_split_keeps_items_as_written(tmp_path):
    assert mine(saved(tmp_path, "t.csv", "k,i\n1,7\n2,7\n"), item="i", split=";")[0] == {("7",): 2}
    assert mine(["07;7"], split=";")[0] == brute_itemsets([["07", "7"]], 1)


def test_the_command_splits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "t.csv", "id,products\n0,a;b\n1,a\n")
    assert "--split ';'" in command("rules t.csv --basket id --item products").stderr
    assert "{b} => {a}" in command("rules t.csv --item products --split ;").stdout


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("n,Item 1,Item 2\n2,a,b\n1,a,\n", {"exclude": "n"}),
        ("n,Item 1,Item 2\n2,a,b\n1,a\n", {"columns": ["item 1", "Item 2"]}),
        ("\nid,items\n1,a,b\n2,a\n", {"exclude": "ID"}),
        ('id,items\n1,"a"\n1,b\n2,a\n', {"basket": "id"}),
        ("shop,paid,items\nx,$5,a,b\nx,$6,a\n", {"by": "shop", "sums": "paid"}),
    ],
)
def test_slots_under_a_header(db, tmp_path, text, options):
    assert mine(saved(tmp_path, "t.csv", text), con=db.con, **RAGGED, **options)[0] == AB


def test_slots_without_a_header(tmp_path):
    path = saved(tmp_path, "t.csv", "T1,a,b\nT2,a\n")
    assert mine(File(path, header=False), exclude="column1", **RAGGED)[0] == AB
    with pytest.raises(sqlmine.SqlmineError, match=r"no column 'id'.*`header`"):
        mine(path, exclude="id", **RAGGED)


@pytest.mark.parametrize("text", ["Item 1,Item 2\na,b\na,\n", "0,1\na,b\na,\n", ",0,1\n0,a,b\n1,a,\n"])
def test_a_header_of_slots_is_not_taken_for_a_basket(tmp_path, text):
    path = saved(tmp_path, "t.csv", text)
    with pytest.raises(sqlmine.SqlmineError, match="`header=True`"):
        mine(path, **RAGGED)
    assert mine(File(path, header=True), **RAGGED)[0] == AB


@pytest.mark.parametrize("text", ["I1,I2\nI3\n", "A1,A2\nB1\n", "1 2 3\n4\n"])
def test_numbered_items_are_no_header(tmp_path, text):
    assert mine(saved(tmp_path, "t.csv", text), **RAGGED)[1].summary["baskets"] == 2


def test_slots_lined_up_with_spaces(tmp_path):
    path = saved(tmp_path, "t.txt", " id  shop  i1  i2\n 1   N     a   b\n 2   S     a\n")
    assert mine(File(path, delimiter=" "), basket="id", exclude="shop", **RAGGED)[0] == AB


def test_missing_reaches_the_parts_of_a_cell(db, tmp_path):
    source = File(saved(tmp_path, "t.csv", 'id,items\n1,"a, -"\n2,-\n3,"a,b"\n'), missing="-")
    assert mine(source, con=db.con, item="items", split=",")[0] == AB


def test_slots_in_a_table_or_a_frame(every_db):
    rows = [(2, "a", " b"), (1, "a", ""), (0, None, None)]
    source = every_db.create("t", {"n": "INT", "item_1": "TEXT", "item_2": "TEXT"}, rows)
    found, run = mine(source, con=every_db.con, exclude="n", **RAGGED)
    assert (found, run.rows_skipped) == (AB, {"no item": 1})
    assert mine(pd.DataFrame([[7, 8], [7, None]]), con=every_db.con, **RAGGED)[0] == brute_itemsets(
        ["78", "7"], 1
    )


@given(
    st.lists(st.lists(st.text('ab,"\n ', max_size=4).map("<{}>".format), min_size=1, max_size=3), min_size=1)
)
def test_any_quoted_items_in_a_ragged_file(tmp_path, baskets):
    with (tmp_path / "t.csv").open("w", newline="") as out:
        csv.writer(out).writerows(baskets)
    assert mine(File(tmp_path / "t.csv", delimiter=","), **RAGGED)[0] == brute_itemsets(baskets, 1)


def test_quotes_in_a_ragged_file(tmp_path):
    path = saved(tmp_path, "t.csv", '"two\nlines", "c" , 12" pizza\n')
    assert mine(path, **RAGGED)[0] == brute_itemsets([["two\nlines", "c", '12" pizza']], 1)
    with pytest.raises(sqlmine.SqlmineError, match=r"Line 2 .* quotation mark"):
        mine(saved(tmp_path, "t.csv", 'a,b\n"a,b\na\n"c",d\n'), **RAGGED)


@pytest.mark.parametrize(("yes", "no"), [("Yes", "No"), ("y", "N"), ("T", "F"), ("t", ""), ("1", "?")])
def test_flags_as_words(db, yes, no):
    source = db.create("t", {"a": "TEXT", "b": "TEXT", "n": "INT"}, [(yes, yes, 5), (yes, no, 5)])
    assert mine(source, con=db.con, exclude="n", **ONE_HOT)[0] == AB
    found, run = mine(source, con=db.con, exclude="n")
    assert (found, "pass `shape='wide'`" in run.notes[0]) == (AB, True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (",a,b\n0,1,1\n1,1,0\n2,0,0\n", "column1"),
        (",a,b\nx,True,True\ny,True,False\n", "column1"),
        ("Card Number,a,b\n101,1,1\n102,1,0\n", "Card Number"),
        ("id,a,b\n1,1,1\nC2,1,0\n", "id"),
        ("a,b,TID\nYes,Yes,T1\nYes,No,T2\n", "TID"),
        ("n,a,b\n1,1,1\n2,1,0\n" + "".join(f"{n},0,0\n" for n in range(3, 9)), "n"),
    ],
)
@pytest.mark.parametrize("options", [ONE_HOT, {}])
def test_a_row_number_beside_flags(db, tmp_path, text, name, options):
    found, run = mine(saved(tmp_path, "t.csv", text), con=db.con, **options)
    assert (found, [note.partition(",")[0] for note in run.notes]) == (AB, [f"Left out {name!r}"])


def test_quantities_and_named_columns_are_no_row_numbers(every_db):
    rows = pd.DataFrame({"id": [4, 5, 6], "tid": [*"pqr"], "a": [1, 2, 0], "key": [1, 0, 0], "empty": None})
    assert mine(rows, con=every_db.con, **ONE_HOT)[0] == brute_itemsets([["a", "key"], ["a"]], 1)
    assert mine(pd.DataFrame({"id": [1, 2], "b": 0}), columns=["id", "b"], **ONE_HOT)[0] == {("id",): 2}


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("id", [None, *range(1, 50)]),
        ("Transaction", range(50)),
        ("Member_number", [n * 1.5 for n in range(50)]),
        ("n", [n * 3.0 for n in range(50)]),
        ("n", pd.arrays.SparseArray(range(50))),
    ],
)
def test_keys_anywhere_beside_flags(db, name, keys):
    rows = pd.DataFrame({"a": [1, 1, *[0] * 48], name: keys, "b": [1, *[0] * 49]})
    found, run = mine(rows, con=db.con, **ONE_HOT)
    assert (found, run.notes[0].partition(",")[0]) == (AB, f"Left out {name!r}")


@pytest.mark.parametrize("keys", [[5, 5, 6], ["o5", "o5", "o6"], ["1", "1", "C2"]])
@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("Yes", "No")])
def test_a_key_that_repeats_beside_flags(db, keys, yes, no):
    rows = pd.DataFrame({"order_id": keys, "a": [yes, no, yes], "b": [no, yes, no], "note": "p"})
    for options in ({}, ONE_HOT):
        with pytest.raises(sqlmine.SqlmineError, match="pass it as `basket`, with `shape='one-hot'`"):
            mine(rows, con=db.con, exclude="note", **options)
    assert mine(rows, con=db.con, basket="order_id", exclude="note", **ONE_HOT)[0] == AB


@pytest.mark.parametrize("name", ["Customer", "store_id"])
def test_a_few_labels_beside_flags_are_no_key_but_many_are(name):
    rows = pd.DataFrame({"n": 1, name: ["new", "old", "old"], "left": "Yes"})
    assert mine(rows, exclude="n")[0][*sorted([f"{name}=old", "left=Yes"])] == 2
    with pytest.raises(sqlmine.SqlmineError, match="named like a key"):
        mine(pd.DataFrame({"n": 1, name: [f"k{n // 2}" for n in range(60)], "left": "Yes"}), exclude="n")


@pytest.mark.parametrize("header", ["Transactions", "basket,", "order"])
def test_a_lone_heading_is_no_key(tmp_path, header):
    assert mine(File(saved(tmp_path, "t.csv", f"{header}\na,b\na\n"), header=True), **RAGGED)[0] == AB


def test_numbers_that_may_be_quantities():
    found, run = mine(pd.DataFrame({"milk": [3, 1, 2, 0, 4, 6, 5, 7], "tea": [2, *[0] * 7]}), **ONE_HOT)
    assert (found["milk",], run.notes) == (7, [])
    found, run = mine(pd.DataFrame({"age": [*range(20, 50)] * 2, "tea": 1}), **ONE_HOT)
    assert (found["age",], run.notes[0].startswith("'age' is above zero in nearly every row")) == (60, True)
    with pytest.raises(sqlmine.SqlmineError, match="unclear"):
        mine(pd.get_dummies(pd.DataFrame({"age": [30, 41, 30], "sex": [*"mfm"]}), sparse=True))


def test_a_cross_is_a_flag_only_if_the_shape_is_said():
    rows = pd.DataFrame({"a": ["X", "x"], "b": ["x", ""]})
    assert (mine(rows, **ONE_HOT)[0], mine(rows, columns="a")[0]) == (AB, {("a=X",): 1, ("a=x",): 1})


def test_a_key_before_slots(tmp_path):
    path = saved(tmp_path, "t.csv", "Order ID,Customer ID,Item 1,Item 2\n1,9,a,b\n2,9,a,\n")
    assert mine(path, exclude="Customer ID", **RAGGED)[0] == AB
    assert mine(File(path, header=True), **RAGGED)[0] == mine(pd.read_csv(path), **RAGGED)[0] == AB


@pytest.mark.parametrize("key", ["cart_id", "user_id", "BillNo", "Member_number", "Order #", "Invoice"])
def test_any_key_beside_slots(db, tmp_path, key):
    path = saved(tmp_path, "t.csv", f"{key},Invoice line 1,Invoice line 2\n1,a,b\n2,a,\n")
    for source in (File(path, header=True), pd.read_csv(path)):
        found, run = mine(source, con=db.con, **RAGGED)
        assert (found, [note.partition(",")[0] for note in run.notes]) == (AB, [f"Left out {key!r}"])


@pytest.mark.parametrize("slots", ["ID_1,ID_2", "dx_id,dx_id2", "Part No,Part No.1", "item,item"])
def test_slots_that_are_all_named_like_keys(tmp_path, slots):
    path = saved(tmp_path, "t.csv", f"id,{slots}\n1,a,b\n2,a,\n")
    assert mine(File(path, header=True), **RAGGED)[0] == mine(pd.read_csv(path), **RAGGED)[0] == AB


def test_a_name_that_may_be_a_key_or_a_slot(tmp_path):
    path = saved(tmp_path, "t.csv", "shop_id,first,second\n1,a,b\n2,a,\n")
    for source in (File(path, header=True), pd.read_csv(path)):
        with pytest.raises(sqlmine.SqlmineError, match="'shop_id' may hold no items: it is named like a key"):
            mine(source, **RAGGED)
        assert mine(source, exclude="shop_id", **RAGGED)[0] == AB
        assert len(mine(source, columns=["shop_id", "second"], **RAGGED)[0]) == 4


@pytest.mark.parametrize(
    "header",
    ["Card No.,Item1,Item2", "Sale #,a,b", "CardNumber,a,b", "student,c1,c2", "cust_id,,", "cust_id"],
)
def test_a_doubtful_key_is_asked_about_until_its_values_settle_it(tmp_path, header):
    source, key = (
        File(saved(tmp_path, "t.csv", f"{header}\n1,a,b\n2,a,\n"), header=True),
        header.split(",")[0],
    )
    with pytest.raises(sqlmine.SqlmineError, match=f"'{key}' may hold no items"):
        mine(source, **RAGGED)
    assert mine(source, basket=key, **RAGGED)[0] == AB
    saved(tmp_path, "t.csv", f"{header}\n" + "".join(f"k{n},7,8\n" for n in range(30)))
    found, run = mine(source, **RAGGED)
    assert (found, run.notes[0].partition(",")[0]) == (brute_itemsets([[7, 8]] * 30, 1), f"Left out {key!r}")


def test_a_key_and_a_slot_that_are_both_named_like_keys(every_db):
    rows = pd.DataFrame({"cust_id": range(30), "Part Number": [f"a;b{n}" for n in range(30)]})
    found, run = mine(rows, con=every_db.con, split=";", **RAGGED)
    assert (found["a",], len(found), len(run.notes)) == (30, 61, 1)


@pytest.mark.parametrize(
    "header", ["First Number,Second Number,Bonus", "main_dx_id,other_dx_id,", "movie_id"]
)
def test_a_column_whose_values_other_slots_have_is_a_slot(db, tmp_path, header):
    path, baskets = saved(tmp_path, "t.csv", f"{header}\n1,2,3\n2,3,1\n"), [[1, 2, 3]] * 2
    result = sqlmine.frequent_itemsets(File(path, header=True), con=db.con, into="r", **RAGGED)
    assert (itemsets_of(result), list(result.itemsets["items"][0])) == (brute_itemsets(baskets, 1), [1])
    assert result.run.notes[0].startswith("Took the values of")


@pytest.mark.parametrize("header", ["movie_id", "movie_id,,"])
def test_the_last_heading_stands_for_the_rest_of_a_line(tmp_path, header):
    found, run = mine(saved(tmp_path, "t.csv", f"{header}\na,b\na,c\n"), columns="movie_id", **RAGGED)
    assert (found, run.notes) == (brute_itemsets(["ab", "ac"], 1), [])


@pytest.mark.parametrize(
    "columns", [{"Python": [1, 2, 1], "C#": [3, 5, 1]}, {"milk_num": [1, 3, 1], "bread_num": [2, 4, 1]}]
)
def test_quantities_that_are_named_like_numbers(columns):
    assert mine(pd.DataFrame(columns), **ONE_HOT)[0] == brute_itemsets([[*columns]] * 3, 1)


def test_a_row_number_is_found_though_some_items_are_numbers_too(tmp_path):
    rows = pd.DataFrame([(n, n % 7, n % 5 + 10) for n in range(100)], columns=["Sr", "Item1", "Item2"])
    for source in (rows, File(saved(tmp_path, "t.csv", rows.to_csv(index=False)), header=True)):
        assert len(mine(source, max_length=1, **RAGGED)[0]) == 12


def test_any_column_that_stands_apart_from_the_slots_is_named():
    rows = pd.DataFrame({"first": [*"aba"], "second": [*"bab"], "day": "Monday"})
    assert [note[:24] for note in mine(rows, **RAGGED)[1].notes] == ["Took the values of 'day'"]


def test_packed_slots_are_compared_by_their_parts():
    rows = pd.DataFrame({"courses": [f"a,c{n}" for n in range(40)], "extra": ["c1", "c2", "c3", "a"] * 10})
    assert mine(rows, split=",", **RAGGED)[0]["c39",] == 1


def test_whole_numbers_as_pandas_writes_them(tmp_path):
    rows = pd.DataFrame({"Item1": [1, 3], "Item2": [3, None]})
    source = File(saved(tmp_path, "t.csv", rows.to_csv(index=False)), header=True)
    assert mine(source, **RAGGED)[0] == {(1,): 1, (3,): 2, (1, 3): 1}


def test_a_key_may_start_again_in_each_group(db):
    rows = pd.DataFrame({"order_id": 1, "shop": [*"xy"], "p1": [*"ab"], "p2": None})
    assert mine(rows, con=db.con, by="shop", **RAGGED)[0] == {("a",): 1, ("b",): 1}


@pytest.mark.parametrize("layout", [{}, {"exclude": "ref"}, {"basket": "ref"}])
def test_new_rows_of_slots_are_read_as_the_mined_ones(layout):
    rows = pd.DataFrame({"ref": [f"r{n}" for n in range(30)], "Product": [*"ab"] * 15, "Item2": [*"ba"] * 15})
    rules = sqlmine.association_rules(rows.assign(Item3=None), **RAGGED)
    offers = rules.recommend(rows.head(1).assign(Item2=None, Item3="z"), **layout)
    assert list(offers.df().recommendation) == ["b"]


@pytest.mark.parametrize(
    "header",
    [
        "Basket,Basket 1,Basket 2",
        "Draw,N1,N2",
        ",p1,p2",
        "Unnamed: 0,p1,p2",
        "order_id,p1,p2",
        "id1,Item 1,Item 2",
    ],
)
def test_a_first_column_of_ids_is_left_out_of_new_rows_too(tmp_path, header):
    text = "".join(f"{n + 5},{1 + n % 2 * 2},{2 + n % 2 * 2}\n" for n in range(30))
    rules = sqlmine.association_rules(
        File(saved(tmp_path, "t.csv", f"{header}\n{text}"), header=True), **RAGGED
    )
    assert len(rules.itemsets) == 6
    new = saved(tmp_path, "new.csv", f"{header}\n1,3,\n4,3,\n")
    for source in (new, pd.read_csv(new)):
        assert list(rules.recommend(source).df().recommendation) == [4, 4]


@pytest.mark.parametrize(
    "text",
    [
        "Item(s),Item 1,Item 2\n2,1,2\n2,2,3\n1,3,\n",
        "Number of items,first,second\n2,a,b\n2,b,a\n1,a,\n",
        "Address1,Address2,Item1,Item2\nx,y,a,b\nz,w,a,b\n",
    ],
)
def test_a_column_beside_the_slots_is_never_mined_in_silence(tmp_path, text):
    notes = mine(File(saved(tmp_path, "t.csv", text), header=True), **RAGGED)[1].notes
    assert notes[0].startswith(f"Took the values of {text.partition(',')[0]!r}")


def test_a_numbered_slot_whose_values_never_repeat_is_asked_about():
    with pytest.raises(sqlmine.SqlmineError, match="'V1' may hold no items"):
        mine(pd.DataFrame({"V1": range(30), "V2": "a", "V3": "b"}), **RAGGED)


@pytest.mark.parametrize("line", ["milk,501,505,bread", "iPhone 14,iPhone 15,milk", "A2,A1,milk"])
def test_items_with_numbers_in_them_are_no_header(tmp_path, line):
    assert mine(saved(tmp_path, "t.csv", f"{line}\n" + "tea\n" * 40), **RAGGED)[1].summary["baskets"] == 41


def test_what_was_left_out_of_the_mined_rows_takes_nothing_from_plain_baskets(tmp_path):
    slots = File(saved(tmp_path, "t.csv", ",p1,p2\n0,a,b\n"), header=True)
    flags = pd.DataFrame({"bag": [1], "a": 1, "b": 1})
    for rules in (
        sqlmine.association_rules(slots, **RAGGED),
        sqlmine.association_rules(flags, exclude="bag"),
    ):
        assert list(
            rules.evaluate(saved(tmp_path, "new.csv", "bag,a,b\na,b\n"), **RAGGED).rules["count"]
        ) == [2, 2]


@pytest.mark.parametrize("text", [",a,b\n", ",a,b\n,b,a\na,b\n", ",a,b\na,b\na,b\n"])
def test_a_blank_first_cell_with_no_index_below_starts_a_basket(tmp_path, text):
    rules = sqlmine.association_rules(
        File(saved(tmp_path, "t.csv", ",p1,p2\n0,a,b\n"), header=True), **RAGGED
    )
    assert list(rules.evaluate(saved(tmp_path, "new.csv", text)).rules["count"]) == [text.count("\n")] * 2


def test_the_customer_is_no_item_in_new_rows_of_another_shape():
    rules = sqlmine.association_rules(frame(["ab"]).assign(who="p"), **LONG, customer="who")
    assert list(rules.recommend(pd.DataFrame({"who": ["u"], "a": 1}), **ONE_HOT).df().recommendation) == ["b"]


def test_a_key_that_repeats_in_new_rows_is_asked_about_too():
    rows = pd.DataFrame({"order_id": [1, 2], "p1": "a", "p2": "b"})
    with pytest.raises(sqlmine.SqlmineError, match="pass it as `basket`"):
        sqlmine.association_rules(rows, **RAGGED).recommend(rows.assign(order_id=1))


def test_slots_of_rare_codes_are_no_keys():
    rows = pd.DataFrame(
        [[f"{slot}{n}" for slot in "abc"] for n in range(30)], columns=["primary", "dx2", "dx3"]
    )
    assert len(mine(rows, max_length=1, **RAGGED)[0]) == 90


@pytest.mark.parametrize(
    "header",
    ["Item 1,Item 2,", "Item 1,Item 2,Total", "Date,N1,N2,N3", "TID,Items", "Item1,Item3", "Q1_1,Q2_1,Q3_1"],
)
def test_other_headers_are_not_taken_for_a_basket(tmp_path, header):
    with pytest.raises(sqlmine.SqlmineError, match="`header=True`"):
        mine(saved(tmp_path, "t.csv", f"{header}\n1,2\n"), **RAGGED)


@pytest.mark.parametrize(("other", "fate"), [("401", "taken for one"), ("V10", "counted apart")])
def test_a_number_in_two_spellings_is_noted(tmp_path, other, fate):
    (note,) = mine(saved(tmp_path, "t.csv", f"250.0,{other}\n250\n"), **RAGGED)[1].notes
    assert note.startswith(f"'250.0' and '250' are {fate}")


def test_new_rows_need_no_excluded_column_and_a_glob_no_common_width(tmp_path):
    saved(tmp_path, "1.csv", "day,Item1\nx,a\n")
    saved(tmp_path, "2.csv", "day,Item1,Item2\nx,a,b\n")
    assert mine(tmp_path / "*.csv", columns=["Item1", "Item2"], **RAGGED)[0] == AB
    rules = sqlmine.association_rules(tmp_path / "*.csv", exclude="day", **RAGGED)
    assert list(rules.recommend(pd.DataFrame({"Item1": ["a"]})).df().recommendation) == ["b"]


def test_keys_in_several_ragged_files(tmp_path):
    for name, text in enumerate(
        ["", "order_id,customer_id,i1,i2\n1,2,a,b\n", "customer_id,order_id,i1\n1,2,a\n"]
    ):
        saved(tmp_path, f"{name}.csv", text)
    files = File(tmp_path / "*.csv", header=True)
    assert mine(files, **RAGGED)[0] == AB
    saved(tmp_path, "3.csv", "ORDER_ID,i1\n3,c\n")
    saved(tmp_path, "4.csv", "i1\nc\n")
    assert mine(files, **RAGGED)[0] == {**AB, ("c",): 2}


def test_a_key_that_repeats_beside_slots(db, tmp_path):
    path = saved(tmp_path, "t.csv", "order_id,p1,p2\n1,a,\n1,b,\n2,a,\n")
    for source in (File(path, header=True), pd.read_csv(path)):
        with pytest.raises(sqlmine.SqlmineError, match="pass it as `basket`, with `shape='ragged'`"):
            mine(source, con=db.con, **RAGGED)
        assert mine(source, con=db.con, basket="order_id", **RAGGED)[0] == AB


def test_a_slot_may_be_named_for_the_basket(tmp_path):
    assert (
        mine(File(saved(tmp_path, "t.csv", "TID,Transaction\n1,a,b\n2,a\n"), header=True), **RAGGED)[0] == AB
    )
    path = saved(tmp_path, "t.csv", 'id,Basket\n1,"a,b"\n2,a\n')
    for source in (File(path, header=True), pd.read_csv(path)):
        assert mine(source, split=",", **RAGGED)[0] == AB


def test_slots_may_be_named_like_keys_and_a_key_may_come_last(tmp_path):
    path = saved(tmp_path, "t.csv", "order_id,product_id,addon,customer_id\n1,a,b,7\n2,a,,7\n")
    assert mine(File(path, header=True), **RAGGED)[0] == mine(pd.read_csv(path), **RAGGED)[0] == AB


def test_packed_items_in_lists_or_repeated_lines():
    assert mine([["a,b"], ["a"]], split=",")[0] == AB
    rows = pd.DataFrame({"basket": [1, 2, 3, 3], "item": ["a,b", "a", "b,c", "b,c"]})
    assert "pass `split=','`" in mine(rows, **LONG)[1].notes[0]
    assert mine(["a", "b"], split=",")[1].notes == ["Every basket has one item."]


def test_names_in_a_file_that_differ_in_case(tmp_path):
    rules = sqlmine.association_rules(path := saved(tmp_path, "t.csv", "Milk,milk\n1,1\n1,0\n"), **ONE_HOT)
    assert itemsets_of(rules) == {("Milk",): 2, ("milk",): 1, ("Milk", "milk"): 1}
    assert list(rules.recommend(path).df().recommendation) == ["milk"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (frame("ab"), {"split": ",", "shape": "wide"}, "`split` is for one `item`"),
        (frame("ab"), {"split": ",", "basket": "basket", "item": ["item", "basket"]}, "`split` is for one"),
        (frame("ab"), {"split": ","}, "`split` needs `item`"),
        (frame("ab"), {"split": "", **LONG}, "`split` must be"),
        (frame("ab"), {"split": ",", "shape": "long", **LONG}, "Leave out `shape='long'`"),
        ([[1]], {"split": ","}, "holds lists already"),
        ([[1, 0]], ONE_HOT, "make a DataFrame"),
        ([[("c", "r")]], {}, "Join the parts"),
        (["a"], {}, "a list within a list"),
        (["('a', 'b')"], {"split": ","}, "a list as a program prints it"),
        (["['a', 'b']"], {"split": ","}, "a list as a program prints it"),
        (["{a,b}"], {"split": ","}, "a list as a program prints it"),
        (pd.DataFrame({"a": ["yes", "maybe", "no"]}), ONE_HOT, "'a' holds neither .* such as 'maybe'"),
    ],
)
def test_an_argument_that_does_not_apply_is_refused(source, options, message):
    with pytest.raises(sqlmine.SqlmineError, match=re.compile(message)):
        mine(source, **options)


def test_signs_of_a_misreading(every_db):
    rows = pd.DataFrame({"basket": [1, 2, 3], "item": [7, 7, 8]})
    (note,) = sqlmine.association_rules(rows, con=every_db.con, into="r", **LONG).run.notes
    assert re.match("Every basket has one item.*`split`.*Check that `basket`", note)
    (note,) = sqlmine.association_rules(rows[["item"]], shape="wide").run.notes
    assert re.match("The baskets have one column.*`delimiter`", note)


@pytest.mark.parametrize("name", ["one_r", "ripper", "reducts", "approximations"])
def test_signs_of_a_misread_table(name):
    rows, function = pd.DataFrame({"x": [1, 2] * 3, "y": [*"abcdef"]}), getattr(sqlmine, name)
    assert "has 6 classes in 6 rows" in function(rows, target="y").run.notes[0]
    assert "has one column" in function(rows[["y"]], target="y").run.notes[0]
