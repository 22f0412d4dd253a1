"""A mark never vanishes: when its answer or total changes, the question reopens beside it."""

import pytest

from tests.homework.helpers import record, saying, table, with_points


def estimating(*numbers):
    notebook = saying("")
    record(notebook, "q2")["answer"] = {"numbers": list(numbers)}
    return notebook


def test_partial_credit_reopens_and_one_key_keeps_it(command, open_desk, tmp_path):
    command({"ann.ipynb": estimating(44.8, 3)})
    marker = open_desk()
    marker.do("question", index=1)
    marker.do("save", "0.5", "Right method")
    marker.column("q2")
    rows, printed = command({"ann.ipynb": estimating(44.9, 3)})
    assert (rows["ann"]["status"], rows["ann"]["pending"]) == ("reopened", "1")
    assert "1 marked answer has reopened: ann (q2)." in printed
    marker = open_desk()
    earlier = marker.page.select_one(".earlier").text
    assert all(words in earlier for words in ("0.5 of 1", "Right method", "44.8"))
    assert "44.9" in marker.page.select_one(".verdict").text
    marker.do("keep")
    assert marker.column("score") == ["2.5"]
    assert "Right method" in (tmp_path / "out" / "feedback" / "ann.html").read_text("utf-8")
    assert "reopened" not in command({"ann.ipynb": estimating(44.9, 3)})[1]


def test_a_mark_for_everyone_reopens_unless_the_answer_is_now_right(command, open_desk):
    command({"ann.ipynb": estimating(4, 8), "bo.ipynb": estimating(4, 8)})
    marker = open_desk()
    marker.do("question", index=1)
    marker.do("everyone", "0.5")
    marker.column("q2")
    rows, _ = command({"ann.ipynb": estimating(1, 2), "bo.ipynb": estimating(8, 4)})
    assert [row["q2"] for row in rows.values()] == ["reopened", "1"]


def test_a_mark_for_everyone_settles_the_reopened_answer_in_view(command, open_desk):
    command({"ann.ipynb": estimating(1, 2)})
    marker = open_desk()
    marker.do("question", index=1)
    marker.do("save", "0.25")
    marker.column("q2")
    command({"ann.ipynb": estimating(4, 8)})
    marker = open_desk()
    marker.do("everyone", "0.5")
    assert marker.column("q2") == ["0.5"]


def test_an_added_file_reopens_with_a_true_note(command, open_desk):
    files = {"ann/coin.ipynb": saying("Shrinkage")}
    command(files)
    open_desk().do("save", "2", "Good")
    rows, _ = command(files | {"ann/scan.pdf": b"%PDF"})
    assert "as it was marked, but other files differ" in rows["ann"]["notes"]
    marker = open_desk()
    assert "has changed" not in marker.page.text and "2 of 3" in marker.page.text
    marker.do("keep")
    assert marker.column("score") == ["4"]


@pytest.mark.parametrize("points", [1, 5])
def test_marks_out_of_an_old_total_are_held_and_the_desk_goes_on(
    run_grade, coin, open_desk, tmp_path, points
):
    marks = tmp_path / "out" / "marks.csv"
    run_grade({f"{name}.ipynb": saying(name) for name in ("ann", "bo", "cy", "di")})
    marker = open_desk()
    marker.do("save", "2", "Good")
    marker.column("q3")
    marks.write_bytes(marks.read_bytes() + b"cy,q3,3\r\n")  # typed with no total
    rows = run_grade({}, with_points(coin, q3=points))
    assert [row["q3"] for row in rows.values()] == ["reopened", "not yet marked"] * 2
    assert f"marked out of 3, and is out of {points} now" in rows["cy"]["notes"]
    assert "Not saved" in marker.do("save", "1")  # it was typed beside the old total
    marks.write_bytes(marks.read_bytes().replace(b"di,q3,,", b"di,q3,0.5,"))
    for mark in ("1", "0", "1"):
        assert "Not saved" not in marker.do("save", mark)
    assert marker.column("q3") == ["1", "1", "0", "0.5"]
    assert {"mark": "2", "out_of": "3", "comment": "Good"}.items() <= table(marks)[0].items()


@pytest.mark.parametrize("change", ["answer", "points"])
def test_an_old_spreadsheet_cannot_erase_an_earlier_mark(
    run_grade, coin, open_desk, tmp_path, change
):
    marks = tmp_path / "out" / "marks.csv"
    run_grade({"ann.ipynb": saying("One")})
    opened, marker = marks.read_bytes(), open_desk()
    marker.do("save", "2")
    marker.column("q3")
    files = {"ann.ipynb": saying("Two")} if change == "answer" else {}
    for _ in range(2):
        rows = run_grade(files, with_points(coin, q3=5 if change == "points" else 3))
        assert rows["ann"]["q3"] == "reopened"
        marks.write_bytes(opened)


def test_a_typed_mark_can_be_typed_again_for_a_new_total(run_grade, coin, tmp_path):
    marks = tmp_path / "out" / "marks.csv"
    run_grade({"ann.ipynb": saying("One")})
    for expected in ("reopened", "2"):
        marks.write_bytes(marks.read_bytes() + b"ann,q3,2\r\n")
        assert run_grade({}, with_points(coin, q3=5))["ann"]["q3"] == expected
