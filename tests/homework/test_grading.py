"""Judging saved notebooks, with and without running them."""

import copy
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from bayesgrid.cli import main
from bayesgrid.homework.release.master import load_master
from bayesgrid.homework.release.student_copy import student_copy
from tests.homework.helpers import FORMAT1, answer, cell, clear, read, record, run_all, table, write


def marks(row):
    return [row[column] for column in ("q1", "q2", "q3", "score")]


def test_files_saved_in_format_1_are_still_graded(tmp_path, capsys):
    out = tmp_path / "out"
    out.mkdir()
    shutil.copy(FORMAT1 / "marks.csv", out)
    main(
        [
            "grade",
            *(str(FORMAT1 / f"{n}.ipynb") for n in ("master", "submission")),
            "--out",
            str(out),
        ]
    )
    (row,) = table(out / "gradebook.csv")
    assert list(row)[:6] == ["student", "score", "status", "q1", "q2", "q3"]
    assert (marks(row), row["status"]) == (["2", "0", "2.5", "4.5"], "graded")
    page = (out / "feedback" / "submission.html").read_text(encoding="utf-8")
    assert "look swapped" in page and "Say which way it pulls." in page
    assert "100%" in capsys.readouterr().err


def test_a_copy_sealed_in_format_1_still_checks(saved, capsys):
    names = {}
    exec(cell(saved, "setup").source, names)
    names["hw"].check("q1", 2 / 3)
    names["hw"].check("q2", (4, 8))
    said = capsys.readouterr().out
    assert "✓ q1" in said and "swapped" in said


def test_by_default_no_student_code_runs_and_no_file_changes(run_grade, saved, tmp_path):
    saved.cells.append(new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    saved.cells.append(new_code_cell("bg.Beta(8, 4).expect(abs)"))
    content = write(saved, tmp_path / "ann.ipynb").read_bytes()
    row = run_grade({"ann.ipynb": content})["ann"]
    assert marks(row) == ["2", "0", "not yet marked", "2"]
    assert (row["status"], row["pending"], row["out_of"]) == ("not yet marked", "3", "6")
    assert not (tmp_path / "ran").exists() and row["notes"] == ""
    assert [path.read_bytes() for path in (tmp_path / "in").iterdir()] == [content]


def test_what_could_not_be_graded_is_never_a_zero(run_grade, coin, saved, shipped, tmp_path):
    whole = write(saved, tmp_path / "whole.ipynb").read_bytes()
    newer = copy.deepcopy(saved)
    record(newer, "q1")["format"] = 99
    rows = run_grade(
        {
            "untouched.ipynb": student_copy(coin),
            "cleared.ipynb": clear(copy.deepcopy(saved)),
            "cut.ipynb": whole[:900],
            "empty.ipynb": b"",
            "list.ipynb": b"[1]",
            "odd.ipynb": b'{"nbformat": 4, "metadata": {}, "cells": [3]}',
            "newer.ipynb": newer,
            "other.ipynb": student_copy(shipped("hw1")),
            "notepad.ipynb": b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n"),
        }
    )
    assert rows.pop("notepad")["score"] == "2"
    assert {row["score"] for row in rows.values()} == {""}
    assert {name: row["status"] for name, row in rows.items()} == {
        "untouched": "not run",
        "cleared": "not run; not yet marked",
        "other": "wrong assignment",
        **dict.fromkeys(["cut", "empty", "list", "odd", "newer"], "unreadable"),
    }
    assert "Upgrade" in rows["newer"]["notes"]
    assert "a copy of hw1" in rows["other"]["notes"]


def test_a_blank_answer_that_was_checked_is_a_zero(run_grade, saved):
    record(saved, "q1")["answer"] = {}
    row = run_grade({"ann.ipynb": answer(saved, q3="YOUR ANSWER HERE")})["ann"]
    assert (marks(row), row["status"]) == (["0", "0", "0", "0"], "graded")


def test_work_that_never_reached_a_blank_check_is_not_a_zero(run_grade, saved):
    record(saved, "q1")["answer"] = {}
    beside, empty, raised = (copy.deepcopy(saved) for _ in range(3))
    place = saved.cells.index(cell(saved, "q1-check"))
    beside.cells.insert(place, new_code_cell("mean = 8 / 12"))
    empty.cells.insert(place, new_code_cell("# to do"))
    cell(raised, "q1-answer").outputs = [new_output("error", ename="E", evalue="", traceback=[])]
    rows = run_grade({"a.ipynb": beside, "b.ipynb": empty, "c.ipynb": raised})
    assert [row["q1"] for row in rows.values()] == ["stale", "0", "error"]


def test_a_wrong_draft_is_no_zero_while_another_file_is_unread(run_grade, saved):
    final = answer(clear(copy.deepcopy(saved)), q2="a, b = 8, 4")
    files = {"ann/a.ipynb": saved, "ann/b.ipynb": final, "bo/a.ipynb": saved, "bo/b.ipynb": b"{"}
    assert [marks(row)[:2] for row in run_grade(files).values()] == [["2", "two files"]] * 2


def test_an_answer_changed_after_its_check_is_stale(run_grade, saved):
    edited, rerun, undone, commented = (copy.deepcopy(saved) for _ in range(4))
    answer(edited, q1="mean = 0.1")
    cell(answer(rerun, q1="mean = 0.1"), "q1-answer").execution_count = 99
    # The cell as saved was run, then another version that the check saw, then the first again.
    history = record(undone, "q1")["history"].split()
    record(undone, "q1")["history"] = " ".join([*history[:-1], "0badc0de", history[-1]])
    cell(undone, "q1-answer").execution_count = 99
    cell(commented, "q1-answer").source += "  \n\n# Laplace's rule"
    rows = run_grade({"a.ipynb": edited, "b.ipynb": rerun, "c.ipynb": undone, "d.ipynb": commented})
    assert [row["q1"] for row in rows.values()] == ["stale", "stale", "stale", "2"]
    assert {row["q2"] for row in rows.values()} == {"0"}


@pytest.mark.parametrize("count", [1, 99])
def test_an_unchanged_answer_run_again_keeps_its_tick(run_grade, saved, count):
    for question in ("q1", "q2"):
        cell(saved, f"{question}-answer").execution_count = count
    # The wrong one may have been mended further up, so it is no zero yet.
    assert marks(run_grade({"ann.ipynb": saved})["ann"])[:2] == ["2", "stale"]


def test_run_finds_work_in_new_cells(run_grade, coin, saved):
    files = {}
    for name, anchor in [("above", "q2-text"), ("below", "q2-check"), ("end", "end")]:
        notebook = files[f"{name}.ipynb"] = copy.deepcopy(saved)
        answer(notebook, q2=next(c.source for c in coin.cells if c.id == "q2-answer"))
        place = notebook.cells.index(cell(notebook, anchor)) + 1
        notebook.cells.insert(place, new_code_cell("a, b = heads + 1, tails + 1"))
    assert [row["q2"] for row in run_grade(files, timeout=120, jobs=2).values()] == ["1"] * 3


def test_edited_data_are_held_open_and_put_back_by_run(run_grade, saved):
    cell(saved, "data").source = "heads, tails = 5, 5"
    answer(saved, q2="a, b = heads + 1, tails + 1")
    run_all(saved)
    row = run_grade({"ann.ipynb": saved})["ann"]
    assert marks(row) == ["data edited", "data edited", "not yet marked", ""]
    assert "differs from the master's" in row["notes"]
    assert marks(run_grade({}, timeout=120)["ann"])[:2] == ["2", "1"]


@pytest.mark.parametrize("companion", ["ann/scan.pdf", "ann/notes.ipynb"])
def test_a_blank_is_no_zero_beside_another_file(run_grade, saved, companion):
    record(saved, "q1")["answer"] = {}
    content = b"%PDF" if companion.endswith("pdf") else new_notebook()
    files = {"ann/coin.ipynb": answer(saved, q3="YOUR ANSWER HERE"), "bo/coin.ipynb": saved}
    rows = run_grade(files | {companion: content})
    assert marks(rows["ann"]) == ["see files", "0", "see files", ""]
    assert marks(rows["bo"]) == ["0"] * 4


def test_a_forged_verdict_earns_nothing(run_grade, saved):
    check = cell(saved, "q2-check")
    check.source = 'print("✓ q2: right.")'
    check.metadata.nbgrader.points = 100
    check.outputs[0].data["text/plain"] = check.outputs[0].data["text/html"] = "✓ q2: right."
    record(saved, "q2").update(right=True, points=1)
    cell(saved, "q1-check").metadata.nbgrader.points = 100
    row = run_grade({"ann.ipynb": saved})["ann"]
    assert marks(row)[:2] == ["2", "0"]
    assert "check differs from the master's in q2" in row["notes"]


def test_of_many_guesses_only_the_last_counts(run_grade, saved):
    outputs = cell(saved, "q2-check").outputs
    outputs.insert(0, copy.deepcopy(outputs[0]))
    record(saved, "q2")["answer"] = {"numbers": [8, 4]}
    assert run_grade({"ann.ipynb": saved})["ann"]["q2"] == "0"


def test_copied_reordered_and_deleted_cells(run_grade, saved):
    copied, reordered, deleted, damaged, failed = (copy.deepcopy(saved) for _ in range(5))
    copied.cells += copy.deepcopy(saved.cells)
    reordered.cells.reverse()
    deleted.cells = [c for c in deleted.cells if c.id not in ("q2-check", "q3-answer")]
    record(damaged, "q2")["answer"] = 7
    cell(failed, "q2-check").outputs = [
        new_output("error", ename="NameError", evalue="a", traceback=[])
    ]
    versions = dict(a=copied, b=reordered, c=deleted, d=damaged, e=failed)
    rows = run_grade({f"{name}.ipynb": notebook for name, notebook in versions.items()})
    assert [marks(row)[:3] for row in rows.values()] == [
        ["2", "0", "not yet marked"],
        ["2", "0", "not yet marked"],
        ["2", "missing", "missing"],
        ["2", "not run", "not yet marked"],
        ["2", "error", "not yet marked"],
    ]


@pytest.mark.parametrize(
    "where", ["above", "below", "instead", "in the question", "mid-question", "at the end"]
)
def test_a_written_answer_in_another_cell_is_found(run_grade, saved, tmp_path, where):
    place = answer(saved, q3="YOUR ANSWER HERE").cells.index(cell(saved, "q3-answer"))
    if where == "in the question":
        cell(saved, "q3-text").source += "\n\nIt is shrinkage."
    elif where == "mid-question":
        cell(saved, "q3-text").source = "It is shrinkage.\n" + cell(saved, "q3-text").source
    elif where == "at the end":
        saved.cells += [copy.deepcopy(cell(saved, "data")), new_markdown_cell("It is shrinkage.")]
    else:
        start = place + (where == "below")
        saved.cells[start : start + (where == "instead")] = [new_markdown_cell("It is shrinkage.")]
    assert run_grade({"ann.ipynb": saved})["ann"]["q3"] == "not yet marked"
    assert "It is shrinkage." in (tmp_path / "out" / "instructor.html").read_text(encoding="utf-8")


def test_two_files_from_one_student(run_grade, coin, saved):
    mended = copy.deepcopy(saved)
    record(mended, "q2")["answer"] = {"numbers": [8, 4]}
    files = {"ann/a.ipynb": saved, "ann/b.ipynb": mended, "bo/a.ipynb": student_copy(coin)}
    rows = run_grade(files | {"bo/b.ipynb": mended, "bo/c.ipynb": b"{"})
    assert marks(rows["ann"]) == ["2", "two files", "not yet marked", "2"]
    assert marks(rows["bo"]) == ["2", "1", "not yet marked", "3"]


def test_a_copy_from_before_the_data_changed_is_not_marked_wrong(run_grade, saved, tmp_path):
    master = read(FORMAT1 / "master.ipynb")
    cell(master, "data").source = "heads, tails = 3, 7"
    changed = load_master(write(master, tmp_path / "master.ipynb"))
    assert run_grade({"ann.ipynb": saved}, changed)["ann"]["q1"] == "other release"
    assert run_grade({}, changed, timeout=120)["ann"]["q1"] == "2"  # run on the new data


def test_run_restores_the_checks_and_ignores_saved_records(run_grade, saved, tmp_path):
    unrun = answer(clear(copy.deepcopy(saved)), q2="open('left-behind', 'w')\na, b = 8, 4")
    unrun.cells.remove(cell(unrun, "q2-check"))
    unrun.cells.insert(0, new_code_cell("1 / 0"))
    cell(unrun, "q1-answer").metadata.tags = ["skip-execution"]
    cell(saved, "q2-check").source = 'hw.check("q2", (8, 4))'
    record(saved, "q2")["answer"] = {"numbers": [8, 4]}
    rows = run_grade({"unrun.ipynb": unrun, "forged.ipynb": saved}, timeout=120, jobs=2)
    assert marks(rows["unrun"])[:2] == ["2", "1"]
    assert marks(rows["forged"])[:2] == ["2", "0"]
    assert "q2 was right as saved" in rows["forged"]["notes"]
    assert not list(tmp_path.rglob("left-behind"))


def test_a_key_of_the_student_s_own_earns_nothing(run_grade, saved):
    answer(saved, q2='a, b = 1, 1\nhw.expect("q2", (1, 1))')
    row = run_grade({"ann.ipynb": saved}, timeout=120)["ann"]
    assert marks(row)[:2] == ["2", "0"]
    assert "sets keys" in row["notes"]


def test_an_endless_loop_or_a_crash_stops_only_that_student(run_grade, saved):
    quick = new_code_cell("import os; os._exit(1)")
    loops = new_code_cell("import time\nwhile True: time.sleep(1)")
    prints = new_code_cell("while True: display('x' * 1000)")
    files = {f"{name}.ipynb": copy.deepcopy(saved) for name in ("crashes", "loops", "prints")}
    for notebook, first in zip(files.values(), (quick, loops, prints), strict=True):
        notebook.cells.insert(0, first)
    rows = run_grade(files, timeout=3, jobs=3)
    assert [marks(row) for row in rows.values()] == [
        ["did not finish", "did not finish", "not yet marked", ""]
    ] * 3


def test_answers_before_a_crash_keep_their_points(run_grade, saved):
    row = run_grade({"ann.ipynb": answer(saved, q2="import os; os._exit(1)")}, timeout=120)["ann"]
    assert marks(row)[:2] == ["2", "did not finish"]
    assert "kernel died" in row["notes"]


def test_a_reworded_question_is_judged_by_the_key_that_each_copy_had(run_grade, saved, tmp_path):
    master = read(FORMAT1 / "master.ipynb")
    cell(master, "q2-text").source += " Give the tails first."
    cell(master, "q2-check").source = (
        '### BEGIN HIDDEN TESTS\nhw.expect("q2", (4, 8), earlier=(8, 4))\n### END HIDDEN TESTS\n'
        'hw.check("q2", (b, a))'
    )
    reworded = load_master(write(master, tmp_path / "master.ipynb"))
    right, no_keys, new = (copy.deepcopy(saved) for _ in range(3))
    record(right, "q2")["answer"] = {"numbers": [8, 4]}
    record(no_keys, "q2")["key"] = reworded.variants[0].fingerprint
    record(new, "q2")["key"] = reworded.keys["q2"].fingerprint
    files = {"a.ipynb": saved, "b.ipynb": right, "c.ipynb": no_keys, "d.ipynb": new}
    rows = run_grade(files, reworded)
    assert [row["q2"] for row in rows.values()] == ["0", "1", "other release", "1"]
