"""A class's sheet, as people save and type it."""

import re
import unicodedata

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesgrid as bg
from tests.lectures.lecture_files import FOLDER

HEADER = "group,successes,trials\n"
CLEAN = "student,group,successes,trials\nAda,a,7,10\nBo,b,2,10\nCy,a,4,12\n"
ROWS = [["a", 7, 10], ["b", 2, 10], ["a", 4, 12]]
NOTES = "group,successes,trials,notes\na,7,10,{}\nb,2,10,{}\na,4,12,{}\n"
SAMPLE = (FOLDER / "data" / "paper-toss-simulated.csv").read_text(encoding="utf-8")
HANDS = ["strong hand", "weak hand"]


@pytest.fixture
def read(tmp_path):
    def read(content, groups=("a", "b")):
        path = tmp_path / "class.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return bg.read_counts(path, groups).to_numpy().tolist()

    return read


UNTIDY = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "capitals and spaces": CLEAN.upper().replace(",", " , "),
    "empty rows": "\n" + CLEAN.replace("\nBo", "\n,,,\n\nBo") + ",,,\n",
    "a comma in a name": CLEAN.replace("Ada", '"Lee, Ada"'),
    "a comma in a heading": CLEAN.replace(",", ";").replace("student", "Name, first"),
    "all in quotes": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "decimals": CLEAN.replace(",7,", ",7.0,"),
    "decimal commas": CLEAN.replace(",", ";").replace(";7;", ";7,00;"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "other column order": "trials,successes,group\n10,7,a\n10,2,b\n12,4,a",
    "row numbers": ",group,successes,trials\n0,a,7,10\n1,b,2,10\n2,a,4,12",
    "notes": NOTES.format('"sat,\nthen stood"', '""""', "total fluke"),
    "a note on the left": "note," + HEADER + "total fluke,a,7,10\n,b,2,10\n,a,4,12",
    "a rating": NOTES.format("good", "average", "poor"),
    "a side table": HEADER + "a,7,10,,hits,throws\nb,2,10,,Total,13,32\na,4,12",
    "a side table on the left": ",,," + HEADER + "Total,13,,a,7,10\n,,,b,2,10\n,,,a,4,12",
    "a note with no heading": CLEAN.replace("7,10", "7,10,late"),
}


@pytest.mark.parametrize("content", UNTIDY.values(), ids=UNTIDY)
def test_untidy_files_give_the_same_rows_and_no_remark(read, content, capsys):
    assert read(content) == ROWS
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        ("Paper toss: 10 trials each,,,\n\n" + CLEAN, "above the header: row 1"),
        ("Successes and trials by group\n" + CLEAN, "above the header: row 1"),
        ("By group, successes and trials\n" + CLEAN.replace(",", ";"), "header: row 1"),
        *(
            (f"{CLEAN}Collected on {date}", "with no trials: row 5")
            for date in ["12/03/2026", "12 March 2026", '"March 12, 2026"', "2026-03-12 14:30"]
        ),
        (CLEAN + "Di,b,,\n\n17,,,\nEd,a,0,0", "with no trials: rows 5, 7, 8"),
    ],
)
def test_rows_that_are_left_out_are_named(read, content, remark, capsys):
    assert read(content) == ROWS
    assert remark in capsys.readouterr().out


DOUBTFUL = [
    (CLEAN + "Di,c,1,10", r"needs a group.*row 5: di \| c"),
    (CLEAN + "Di,,1,10", "needs a group.*row 5"),
    *(
        (f"{CLEAN}Di,a,{counts}", "whole numbers.*row 5")
        for counts in [
            "11,10",
            "-1,10",
            "0.7,10",
            "1,1.000",
            '1,"1,000"',
            "7/10,",
            f"1,{10**20}",
        ]
    ),
    *((f"{CLEAN}Di,a,{x},10", "no number of successes.*away.*row 5") for x in ["", "absent", "NA"]),
    *((f"{CLEAN}Di,a,{x}", "formula.*row 5") for x in ["#REF!,#REF!", "#DIV/0!,10", "3,Err:502"]),
    (CLEAN + "Collected,on,12/03/2026", "not data.*row 5"),
    (CLEAN + CLEAN, "whole numbers.*row 5"),
    (CLEAN + "Total,,13,32", "totals.*row 5"),
    (CLEAN + "Subtotal b,b,2,10", "totals.*row 5"),
    (CLEAN + "Gesamt,a,11,22", "totals.*row 5"),
    (CLEAN + "Average,a,5,11", "totals.*row 5"),
    (CLEAN + "Total so far,a,9,22", "totals.*row 5"),
    (CLEAN.replace("Bo", "Both,a,11,22\nBo"), "totals.*row 3"),
    (CLEAN + ",b,13,32", "totals.*row 5"),
    *((CLEAN + mark.join(["Di", "a", "1", "10"]), "not split.*row 5") for mark in ";\t "),
    *((CLEAN + row, "not split.*row 5") for row in ["Di;aa;1;10", "Di a 7/10", "Di;a;1,10"]),
    (HEADER + "a,7,10\nb;2;10,,\nb,1,2", "not split.*row 3"),
    (CLEAN.replace(",", ";") + "Di,a,1,10", "not split.*row 5"),
    (CLEAN + "Di,a,,,1,10", "too many.*row 5"),
    (CLEAN + "Di,a,12,15,000", "too many.*row 5"),
    (CLEAN + "Di,a,12,15,500", "too many.*row 5"),
    (NOTES.format("000", "", ""), "too many.*row 2"),
    (NOTES.format("windy", '"', '"'), "Row 3.*ditto"),
    (NOTES.format("windy", '"', ""), "Row 3.*ditto"),
    ("Di,a,1,10\n" + CLEAN, "above the header.*row 1"),
    ("group,successes,trials,,group,successes,trials\na,1,2,,b,1,2", "'group'.*more than once"),
    ("group,successes,trials,Successes,trials\na,1,2,1,2", r"\['successes', 'trials'\] are"),
    (CLEAN.replace("successes", "successes (of 10)"), r"No row names.*\(of 10\)"),
    *(
        (CLEAN.replace("Ada", "Zoé").encode(code), "CSV UTF-8")
        for code in ["cp1252", "utf-16", "mac-roman"]
    ),
    (CLEAN.encode("utf-16-le"), "CSV UTF-8"),
    (HEADER + "a,1,2", r"no trials for \['b'\]"),
    (HEADER, "no trials for"),
    ("", "No row names"),
]


@pytest.mark.parametrize(("content", "message"), DOUBTFUL)
def test_a_doubtful_file_stops_with_its_cause(read, content, message):
    with pytest.raises(ValueError, match=f"(?s){message}"):
        read(content)


@pytest.mark.parametrize("groups", [HANDS, HANDS[:1]])
def test_the_sample_file_with_totals_stops_at_both(read, groups):
    with pytest.raises(ValueError, match=r"(?s)totals.*row 26.*row 27"):
        read(SAMPLE + "Total,strong hand,66,120\nTotal,weak hand,50,120", groups)


SECTIONS = [["1,a,6,10", "2,a,4,10", "3,a,7,10"], ["4,a,5,10", "5,a,6,10", "6,a,3,10", "7,a,8,10"]]


@pytest.mark.parametrize("form", ["Section,a,{}", "Overall,a,{}", ",a,{},Total", ",,{}"])
def test_subtotals_stop_the_reading_whatever_they_are_called(read, form):
    (first, second), sums = SECTIONS, [form.format(x) for x in ("17,30", "22,40", "39,70")]
    for lines, shown in [
        ([*first, sums[0], *second, sums[1]], [5, 10]),
        ([*first, sums[0], *second, sums[1], sums[2]], [5, 10, 11]),
        ([*first, *second, sums[1]], [9]),
        ([sums[0], *first, sums[1], *second], [2, 6]),
    ]:
        with pytest.raises(ValueError, match="look like totals") as error:
            read("\n".join(["student,group,successes,trials", *lines]), ["a"])
        assert re.findall(r"row (\d+):", str(error.value)) == list(map(str, shown))


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(1, 30), min_size=2, max_size=5), min_size=1, max_size=4))
def test_a_subtotal_for_each_group_in_each_section_is_never_counted(sections):
    lines = []
    for trials in sections:
        lines += [f"{group},{n // k},{n}" for n in trials for group, k in [("a", 2), ("b", 3)]]
        lines += [
            f"{g},{sum(n // k for n in trials)},{sum(trials)}" for g, k in [("a", 2), ("b", 3)]
        ]
    with pytest.raises(ValueError, match="look like totals"):
        bg.read_counts(HEADER + "\n".join(lines), ["a", "b"])


def test_a_real_row_may_match_a_run_by_chance(read):
    assert len(read(HEADER + "a,3,9\na,1,2\na,2,3\na,3,5\na,1,4", ["a"])) == 5


@pytest.mark.parametrize("pair", [("caffeine", "no caffeine"), ("smoker", "non-smoker")])
def test_a_group_may_be_named_by_what_it_lacks(read, pair, capsys):
    for named, other in (pair, pair[::-1]):
        assert read(HEADER + f"{named},1,10\n{other},2,10\n" * 3, [named]) == [[named, 1, 10]] * 3
        assert f"Left out, in the group '{other}': rows 3, 5, 7" in capsys.readouterr().out


def test_one_group_may_be_named_of_two(read, capsys):
    assert sum(row[1] for row in read(SAMPLE, ["weak hand"])) == 50
    assert "in the group 'strong hand'" in capsys.readouterr().out
    assert read(HEADER + "male,1,2\nfemale,2,3", ["male"]) == [["male", 1, 2]]


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE + "25,weak hnad,1,10",
        HEADER + "weak hand,1,10\n" * 4 + "weak hnad,1,10",
        HEADER + "weak hand,1,10\nweak,1,10\n" * 4,
    ],
)
def test_a_misspelling_is_not_taken_for_the_other_group(read, content):
    with pytest.raises(ValueError, match="needs a group"):
        read(content, ["weak hand"])


def test_groups_may_be_numbers_or_have_accents_typed_either_way(read):
    assert read(HEADER + "1,1,2\n2.0,2,3", [1, 2]) == [[1, 1, 2], [2, 2, 3]]
    assert read(HEADER + unicodedata.normalize("NFD", "ÉTÉ,1,2"), ["été"]) == [["été", 1, 2]]


@pytest.mark.parametrize("groups", ["a", [], 2, ["a", "A "]])
def test_groups_must_be_a_list_of_different_names(read, groups):
    with pytest.raises((TypeError, ValueError), match=r"^groups "):
        read(CLEAN, groups)


def test_a_workbook(tmp_path):
    path = tmp_path / "class.XLSX"
    table = pd.DataFrame(ROWS, columns=["Group", "Successes", "Trials"])

    def read_sheets(**sheets):
        with pd.ExcelWriter(path, engine="openpyxl") as writer:
            for name, sheet in sheets.items():
                sheet.to_excel(writer, sheet_name=name, startrow=2, startcol=1)
        return bg.read_counts(path, ["a", "b"]).to_numpy().tolist()

    assert read_sheets(empty=pd.DataFrame(), notes=pd.DataFrame(["windy"]), counts=table) == ROWS
    with pytest.raises(ValueError, match="row 5"):
        read_sheets(counts=table.assign(Successes=[7, 11, 4]))
    with pytest.raises(ValueError, match=r"(?s)formula.*row 5"):
        read_sheets(counts=table.assign(Successes=[7, "#REF!", 4], Trials=[10, "#REF!", 12]))
    with pytest.raises(ValueError, match="2 sheets of counts"):
        read_sheets(monday=table, friday=table)
    path.write_text(CLEAN)
    with pytest.raises(ValueError, match=r"not an \.xlsx workbook"):
        bg.read_counts(path, ["a", "b"])


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 10), st.sampled_from(",,,;\t "), st.sampled_from(["", "", "ok", '"'])
        ),
        min_size=1,
        max_size=6,
    )
)
def test_every_typed_row_is_counted_or_the_reading_stops(typed):
    lines = [mark.join(["a", str(y), "10", note]) for y, mark, note in typed]
    text = "\n".join(["group,successes,trials,notes", *lines])
    try:
        found = bg.read_counts(text, ["a"])["successes"].tolist()
    except ValueError:
        assert any(mark != "," or note == '"' for _, mark, note in typed)
    else:
        assert found == [y for y, _, _ in typed]


@pytest.mark.parametrize(
    ("outcomes", "success", "message"),
    [
        ("H NA H H", "H", "missing"),
        ("N N/A N", "N", "missing"),
        ("1, ?, 1", 1, "missing"),
        (["yes", "nan", "yes"], "yes", "missing"),
        ("result\nH\nH\nH", "H", "heading"),
        (["outcome", "yes", "yes"], "yes", "heading"),
        ("y 1 1 1", 1, "heading"),
    ],
)
def test_a_missing_outcome_or_a_heading_is_no_failure(outcomes, success, message):
    with pytest.raises(ValueError, match=message):
        bg.BinomialData.from_outcomes(outcomes, success=success)


@pytest.mark.parametrize(
    ("outcomes", "success"),
    [
        ("T H H", "H"),
        ("no yes yes", "yes"),
        ("- + +", "+"),
        ("011", None),
        ("no fire, fire, fire", "fire"),
    ],
)
def test_a_first_and_only_failure_is_counted(outcomes, success):
    assert bg.BinomialData.from_outcomes(outcomes, success=success) == bg.BinomialData(2, 3)
