"""A file as people save it gives the rows of the clean file, or an error that names the option to pass."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from compression import zstd
from datetime import date, datetime, timedelta

import pytest
from openpyxl import Workbook

import sqlmine
from sqlmine import File
from tests.support.baskets import AB, LONG, itemsets_of
from tests.support.files import read, saved
from tests.support.public_data import public

CLEAN = """code,label,price,day,size
007,NA,1.5,2024-01-31,3
07,yes,,2024-02-01,10
7,café,1234.25,2024-12-25,
"""
ROWS = [
    ("007", "NA", 1.5, date(2024, 1, 31), 3),
    ("07", "yes", None, date(2024, 2, 1), 10),
    ("7", "café", 1234.25, date(2024, 12, 25), None),
]
HEADER = ["code", "label", "price", "day", "size"]


def dated(spelling):
    return re.sub(r"\d{4}-\d\d-\d\d", lambda found: date.fromisoformat(found[0]).strftime(spelling), CLEAN)


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


VARIANTS = {
    "clean.csv": CLEAN,
    "upper.CSV": CLEAN,
    "semicolons.txt": CLEAN.replace(",", ";"),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "pipes.dat": CLEAN.replace(",", "|"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "old mac [1].csv": CLEAN.replace("\n", "\r"),
    "no last newline.csv": CLEAN.strip(),
    "spaces.csv": CLEAN.replace(",", ", "),
    "quoted.csv": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "quoted after spaces.csv": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", ", "),
    "zipped.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "zipped.csv.bz2": bz2.compress(CLEAN.encode()),
    "zipped.csv.xz": lzma.compress(CLEAN.encode()),
    "zipped.csv.zst": zstd.compress(CLEAN.encode()),
    "zipped.csv.zip": zipped({"sales/t.csv": CLEAN, "__MACOSX/sales/._t.csv": b"\0"}),
    "unicode text.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "title.csv": "Sales, 2024\n\n" + CLEAN,
    "padded title.csv": "Sales,,,,\n,,,,\n" + CLEAN,
    "blank rows.csv": CLEAN.replace("\n07", "\n\n,,,,\n  \n07") + "\n\n",
    "trailing.csv": CLEAN.replace("\n", ",,\n"),
    "trailing in rows.csv": CLEAN.replace("\n", ",\n").replace("size,", "size"),
    "excel's hint.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "decimal commas.csv": CLEAN.replace(",", ";").replace(".", ","),
    "thousands.csv": CLEAN.replace("1234.25", '"1,234.25"'),
    "question marks.csv": CLEAN.replace(",,", ",?,").replace(",\n", ",?\n"),
    "german dates.csv": dated("%d.%m.%Y"),
    "british dates.csv": dated("%d/%m/%Y"),
    "american dates.csv": dated("%m/%d/%Y"),
    "month names.csv": dated("%d %b %Y"),
    "weka.arff": "% made up\n@RELATION r\n@attribute code {007,07,7}\n@attribute label string\n@attribute price real\n"
    "@attribute day string\n@attribute size numeric\n@data\n"
    + CLEAN.partition("\n")[2].replace(",,", ",?,").replace(",\n", ",?\n"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_the_same_rows_as_the_clean_file(tmp_path, name):
    expected = [(*row[:3], str(row[3]), row[4]) for row in ROWS] if name == "weka.arff" else ROWS
    assert read(saved(tmp_path, name, VARIANTS[name]))[:2] == (HEADER, expected)


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (CLEAN.encode("cp1252"), "`encoding`, such as 'cp1252'", {"encoding": "cp1252"}),
        (CLEAN.partition("\n")[2], "`header=False`", {"header": False}),
    ],
)
def test_what_is_unclear_names_the_option_that_settles_it(tmp_path, content, message, options):
    path = saved(tmp_path, "t.csv", content)
    with pytest.raises(sqlmine.SqlmineError, match=message):
        read(path)
    assert read(File(path, **options))[1] == ROWS


@pytest.mark.parametrize(
    ("cell", "option", "readings"),
    [
        ("01/02/2024", "date_format", {"%d/%m/%Y": date(2024, 2, 1), "%m/%d/%Y": date(2024, 1, 2)}),
        ("1,234", "decimal", {",": 1.234, ".": 1234}),
    ],
)
def test_a_cell_that_can_be_read_in_two_ways(tmp_path, cell, option, readings):
    path = saved(tmp_path, "t.csv", f"a;b\nx;{cell}\n")
    with pytest.raises(sqlmine.SqlmineError, match=f"`{option}="):
        read(path)
    assert {value: read(File(path, **{option: value}))[1][0][1] for value in readings} == readings


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "empty"),
        ("t.csv", CLEAN + "1,2\n", "Line 5 .* should have 5 cells but has 2"),
        ("t.csv", CLEAN + '1,"2,3,4,5\n', "quotation mark"),
        ("t.csv", "order,item\n1,tea,gift\n2,jam,\n", "should have 2 cells but has 3"),
        ("t.csv", "a,a\nx,y\n", "2 columns named 'a'"),
        ("t.csv", "a,A\nx,y\n", "columns named 'a' and 'A'"),
        ("t.zip", zipped({"a.csv": CLEAN, "b.csv": CLEAN}), r"holds 'a.csv', 'b.csv'\. Unpack it"),
        ("t.zip", zipped({"a.parquet": b"PAR1\0\xffPAR1"}), "is not text. Unpack it"),
        ("t.7z", b"7z\xbc\xaf\x27\x1c\0\4", "is not text. Unpack it"),
        ("t.csv.xz", CLEAN, "Cannot read"),
        ("t.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], "Cannot read"),
        ("t.xlsx", CLEAN, "Cannot read the workbook"),
        ("t.arff", CLEAN, "as ARFF"),
        ("t.parquet", CLEAN, "(?i)parquet"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, name, content, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        read(saved(tmp_path, name, content))


def test_a_workbook(tmp_path):
    book, path = Workbook(), tmp_path / "t.XLSX"
    for row in [["Sales"], [], HEADER, *ROWS]:
        book.active.append(row)
    book.create_sheet("empty")
    book.save(path)
    assert read(path) == (HEADER, ROWS, {"text above the header": 1})
    book.create_sheet("notes").append(["made up"])
    book.save(path)
    with pytest.raises(sqlmine.SqlmineError, match=r"'Sheet', 'notes'\. Pass `sheet`"):
        read(path)
    assert read(File(path, sheet="Sheet"))[1] == ROWS


def test_skipped_rows_are_counted_by_cause(tmp_path):
    path = saved(tmp_path, "t.csv", "Orders\nOrder,SKU\n1,T\n,\n,yes\n2,\n2,NA\n")
    result = sqlmine.frequent_itemsets(path, basket="order", item="sku")
    assert (itemsets_of(result), result.run.rows_read) == ({("T",): 1, ("NA",): 1}, 6)
    assert result.run.rows_skipped == {
        "text above the header": 1,
        "no values": 1,
        "no basket key": 1,
        "no item": 1,
    }


def test_a_text_key_after_many_numbers(tmp_path):
    path = saved(
        tmp_path, "t.csv", "order,sku\n" + "".join(f"{n},7\n" for n in range(100_000)) + "C5,007\n05,07\n"
    )
    result = sqlmine.frequent_itemsets(path, basket="order", item="sku", min_count=1)
    assert itemsets_of(result) == {("7",): 100_000, ("007",): 1, ("07",): 1}


@pytest.mark.parametrize(
    "text",
    [
        "a\n" * 30_000 + "a,b,c d\n",
        "sep=|\n" + "a\n" * 30_000 + "a|b|c d\n",
        "a;;\r\n" * 30_000 + '\r\n a ; "b";c d',
    ],
    ids=["clean", "hinted", "padded"],
)
def test_a_ragged_file_whose_widest_line_comes_last(tmp_path, text):
    result = sqlmine.frequent_itemsets(
        saved(tmp_path, "t.txt", text), shape="ragged", min_count=1, max_length=1
    )
    assert itemsets_of(result) == {("a",): 30_001, ("b",): 1, ("c d",): 1}


def test_files_as_they_circulate():
    groceries = sqlmine.frequent_itemsets(public("as-saved/groceries.csv"), shape="ragged", min_support=0.001)
    assert groceries.run.summary["itemsets"] == 13_492
    chess = sqlmine.frequent_itemsets(public("as-saved/chess.dat.gz"), shape="ragged", min_support=0.6)
    assert chess.run.summary["itemsets"] == 254_944
    wine, clean = (
        read(public(name))[1] for name in ("as-saved/winequality-red.csv", "tables/wine-quality-red.parquet")
    )
    assert [row[:-1] for row in wine] == [row[:-1] for row in clean]
    assert read(public("as-saved/student-mat.csv"))[1][0][-3:] == (5, 6, 6)
    assert read(File(public("as-saved/adult-head.csv"), header=False))[1][0][:3] == (39, "State-gov", 77516)


def test_a_time_of_day_is_kept_beside_plain_dates(tmp_path):
    times = [datetime(2024, 1, 1) + timedelta(minutes=30 * step) for step in range(3)]
    book = Workbook()
    for row in [["at", "n"], *([time, 1] for time in times)]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    text = saved(tmp_path, "t.csv", "at,n\n2024-01-01,1\n2024-01-01 00:30,1\n2024-01-01 01:00:00,1\n")
    compact = saved(tmp_path, "u.csv", "at,n\n" + "".join(f"{time:%Y-%m-%d %Hh%M},1\n" for time in times))
    for source in (tmp_path / "t.xlsx", text, File(compact, date_format="%Y-%m-%d %Hh%M")):
        assert [time for time, _ in read(source)[1]] == times


@pytest.mark.parametrize("last", ["Total,,1235.75,,13", 'Grand total:,,"1,235.75",,13\n,,,,', ",SUM,,,13"])
def test_a_row_of_totals_is_not_data(tmp_path, last):
    _, rows, skipped = read(saved(tmp_path, "t.csv", f"{CLEAN}{last}\n"))
    assert (rows, skipped) == (ROWS, {"totals": 1})


def test_a_product_called_total_is_data(tmp_path):
    for rows in ("Shell,3\nBP,4\nTotal,5\n", "Shell,5\nTotal,5\n", "Shell,0\nBP,0\nTotal,0\n", "Total,5\n"):
        assert len(read(saved(tmp_path, "t.csv", f"brand,litres\n{rows}"))[1]) == rows.count("\n")


def test_missing_applies_to_labels_and_items(tmp_path):
    assert read(File(saved(tmp_path, "t.csv", CLEAN), missing=["NA", "yes"]))[1][0][1] is None
    baskets = File(saved(tmp_path, "t.txt", "a,NA\na\n"), missing="NA")
    assert itemsets_of(sqlmine.frequent_itemsets(baskets, shape="ragged")) == {("a",): 2}


@pytest.mark.parametrize(
    "text",
    [
        " 1 0 0 data_0\n 0 1 2 data_1\n",
        "1  0   0 data_0 \n\n0  1   2 data_1 \n",
        '1 0 0 "data_0"\n0 1 2 "data_1"\n',
    ],
)
def test_cells_between_spaces(tmp_path, text):
    path = saved(tmp_path, "t.data", text)
    with pytest.raises(sqlmine.SqlmineError, match="`delimiter=' '`"):
        read(File(path, header=False))
    assert read(File(path, header=False, delimiter=" "))[1] == [(1, 0, 0, "data_0"), (0, 1, 2, "data_1")]
    assert len(read(File(path, header=False, delimiter=","))[0]) == 1


@pytest.mark.parametrize("mark", ",;\t|")
@pytest.mark.parametrize("title", ["Sales\n", '"Sales; net"\nMarch\n\n', "Sales\n\n\n\n\n"])
def test_a_title_with_no_separators(tmp_path, title, mark):
    path = saved(tmp_path, "t.csv", title + "a b\n1 2\n3 4\n".replace(" ", mark))
    assert read(path)[:2] == (["a", "b"], [(1, 2), (3, 4)])


def test_the_only_column_is_no_title(tmp_path):
    path = saved(tmp_path, "t.csv", "Items\na;b\na;c\n")
    assert sqlmine.frequent_itemsets(path, item="items", split=";").run.summary["baskets"] == 2
    assert read(saved(tmp_path, "t.csv", "x\np\nq\nr;s\n"))[1] == [("p",), ("q",), ("r;s",)]


def test_decimal_commas_between_spaces(tmp_path):
    with pytest.raises(sqlmine.SqlmineError, match="`delimiter=' '`"):
        read(File(saved(tmp_path, "t.txt", "1 tea 1,5\n2 jam 2,5\n"), header=False))


def test_two_spaces_hold_an_empty_cell_where_only_that_fills_the_row(tmp_path):
    assert read(File(saved(tmp_path, "t.txt", "a b c\n1  3\n4 5 6\n"), delimiter=" "))[1] == [
        (1, None, 3),
        (4, 5, 6),
    ]


@pytest.mark.parametrize("length", [140_000, 3_000_000])
def test_a_very_long_cell(tmp_path, length):
    path = saved(tmp_path, "t.csv", f"note,basket,item\n{'x' * length},1,a\n,1,b\n,2,a\n")
    assert itemsets_of(sqlmine.frequent_itemsets(path, **LONG)) == AB


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("t.csv", {"sheet": "s"}),
        ("t.arff", {"header": False}),
        ("t.xlsx", {"delimiter": ";"}),
        ("t.parquet", {"skip": 1}),
    ],
)
def test_an_option_for_another_format_is_refused(tmp_path, name, option):
    with pytest.raises(sqlmine.SqlmineError, match=f"`{min(option)}` does not apply"):
        read(File(saved(tmp_path, name, CLEAN), **option))


def test_rs_table_with_row_names(tmp_path):
    path = saved(tmp_path, "t.txt", '"a" "b"\n"1" 5 "x y"\n"2" 6 "z"\n')
    with pytest.raises(sqlmine.SqlmineError, match="`delimiter=' '`"):
        read(path)
    assert read(File(path, delimiter=" "))[:2] == (["column1", "a", "b"], [(1, 5, "x y"), (2, 6, "z")])


def test_a_title_of_as_many_words_as_each_row(tmp_path):
    path = saved(tmp_path, "t.csv", "Sales report\nFull name,plan,y\nfirst one,a,p\nsecond one,b,q\n")
    with pytest.raises(sqlmine.SqlmineError, match="if not, pass `delimiter=','`"):
        read(path)
    assert read(File(path, delimiter=","))[0] == ["Full name", "plan", "y"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("id items\n1 a,b\n2 a,c\n", [(1, "a,b"), (2, "a,c")]),
        ("order item price,eur\n1 tea 1,5\n", [(1, "tea", 1.5)]),
        ("a b\n1,5 2,5\n", [(1.5, 2.5)]),
        ("id items\n1 a;b\n2 a\n", [(1, "a;b"), (2, "a")]),
        ('mpg  hp\tname\n18   130\t"ford torino"\n', [(18, 130, "ford torino")]),
    ],
)
def test_cells_between_spaces_may_hold_other_separators(tmp_path, text, rows):
    with pytest.raises(sqlmine.SqlmineError, match="`delimiter=' '`"):
        read(path := saved(tmp_path, "t.txt", text))
    assert read(File(path, delimiter=" "))[1] == rows


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Sales export\norder,item,sold at\n1,tea,2024-01-01 10:00\n", ["order", "item", "sold at"]),
        ("Sales export\norder\titem\n1\ttea\n", ["order", "item"]),
        ("sold at,n\n2024-01-01 10:00,5\n", ["sold at", "n"]),
        ("Order No,Product Code\nSO 1,SKU 1\nSO 1,SKU 2\n", ["Order No", "Product Code"]),
        ("a , b\n1 , 2\n", ["a", "b"]),
    ],
)
def test_as_many_words_in_each_line_may_be_chance(tmp_path, text, names):
    assert read(saved(tmp_path, "t.csv", text))[0] == names


@pytest.mark.parametrize("mark", "\t;|")
def test_commas_within_cells_are_no_separator(tmp_path, mark):
    path = saved(tmp_path, "t.txt", "id items\n1 a,b\n2 a,c\n".replace(" ", mark))
    assert read(path)[:2] == (["id", "items"], [(1, "a,b"), (2, "a,c")])


def test_a_named_encoding_leaves_no_mark(tmp_path):
    assert read(File(saved(tmp_path, "t.csv", CLEAN.encode("utf-8-sig")), encoding="utf-8"))[0] == HEADER
