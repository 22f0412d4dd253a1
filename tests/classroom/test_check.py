"""`bayesgrid check`, with and without --update."""

import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from bayesgrid.classroom.check.rerun import sanitize
from bayesgrid.classroom.check.stale_numbers import stale_sentences
from bayesgrid.cli import main
from bayesgrid.common.own_course import RECORD


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in an empty course, and return its status and what it prints."""
    root = tmp_path / "Müller's [new] course"
    root.mkdir()
    (root / RECORD).touch()
    monkeypatch.chdir(root)
    return lambda *arguments: (main(["check", *map(str, arguments)]), capsys.readouterr().out)


def saved(source, text):
    return new_code_cell(source, execution_count=1, outputs=[new_output("stream", text=text)])


def edit(path, old, new):
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def test_changed_data_fail_until_the_outputs_are_saved_and_the_old_numbers_are_listed(
    run, write_notebook
):
    path = Path("notebooks/1b my [own].ipynb")
    prose = "She won 14 games. That is 82.4%, or about 0.82. There were 17 in all."
    code = saved("y, n = 14, 17\nprint(y, n, round(y / n, 4))", "14 17 0.8235\n")
    write_notebook(path, prose, code, saved("print(n - y)", "3\n"))
    assert run() == (0, f"{path}: ok\n")

    edit(path, "14, 17", "11, 17")
    before = path.read_bytes()
    status, said = run()
    assert (status, path.read_bytes()) == (1, before)
    assert "Code cell 1: outputs differ" in said and "Also failing: code cell 2." in said
    assert "  saved: 14 17 0.8235\n  now:   11 17 0.6471\n" in said

    status, said = run("--update")
    assert status == 0
    assert said.splitlines()[2:] == [
        "    14 in: She won 14 games.",
        "    82.4%, 0.82 in: That is 82.4%, or about 0.82.",
    ]
    assert nbformat.read(path, as_version=4).cells[2].outputs[0].text == "6\n"


def test_old_numbers_are_listed_even_if_jupyterlab_saved_the_new_outputs(run, write_notebook):
    path = Path("notebooks/1.ipynb")
    write_notebook(path, "It is 0.25.", saved("print(1 / 4)", "0.25\n"))
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]:
        subprocess.run([*git, *words], check=True, capture_output=True)
    write_notebook(path, "It is 0.25.", saved("print(1 / 8)", "0.125\n"))
    assert "0.25 in: It is 0.25." in run("--update", path)[1]


def test_a_second_update_leaves_no_diff_and_passes_the_check(run, write_notebook):
    path = Path("notebooks/1.ipynb")
    sources = [
        "import ipywidgets\nipywidgets.IntSlider(3)",
        "import warnings\nwarnings.warn('coarse grid')\nobject()",
        "# NBVAL_SKIP\ninput()",
        "# NBVAL_RAISES_EXCEPTION\n1 / 0",
        "print(6 * 7)",
    ]
    write_notebook(path, *map(new_code_cell, sources))
    assert run("--update") == (0, f"{path}: updated\n")
    assert run("--update") == (0, f"{path}: unchanged\n")
    assert run()[0] == 0
    notebook = nbformat.read(path, as_version=4)
    assert notebook.cells[-1].outputs[0].text == "42\n"
    assert "widgets" not in notebook.metadata
    assert [cell.metadata for cell in notebook.cells] == [{}] * 5


@pytest.mark.parametrize("options", [[], ["--update"]])
def test_a_notebook_that_raises_or_is_damaged_fails_and_is_left_as_it_was(
    options, run, write_notebook
):
    write_notebook(Path("notebooks/2.ipynb"), new_code_cell("1 + 1"), new_code_cell("1 / 0"))
    Path("notebooks/1.ipynb").write_text('{"cells": [\n<<<<<<< HEAD\n')
    before = [path.read_bytes() for path in sorted(Path("notebooks").iterdir())]
    status, said = run(*options)
    assert status == 1 and "2 of 2 failed" in said
    assert "not a whole Jupyter notebook" in said
    assert "ZeroDivisionError: division by zero" in said and "\x1b" not in said
    assert ("No output is saved for code cells 1, 2." in said) == (not options)
    assert [path.read_bytes() for path in sorted(Path("notebooks").iterdir())] == before


def test_a_held_back_lecture_runs_and_links_as_it_will_when_it_moves_back(run, write_notebook):
    Path("notebooks/data").mkdir(parents=True)
    Path("notebooks/data/n.txt").write_text("17")
    code = saved("print(open('data/n.txt').read())", "17\n")
    write_notebook(Path("notebooks/later/2.ipynb"), "## A b\n[first](1.ipynb)", code)
    write_notebook(Path("notebooks/1.ipynb"), "[a](2.ipynb#A-b) [b](homework/hw.ipynb)")
    write_notebook(Path("notebooks/later/hw.ipynb"), "[first](../1.ipynb)")
    write_notebook(Path("private/hw.ipynb"), "[first](../1.ipynb)")
    status, said = run()
    assert (status, said.count(": ok")) == (0, 4)
    assert run("private") == (0, f"{Path('private/hw.ipynb')}: ok\n")


def test_dead_links_are_reported(run, write_notebook):
    write_notebook(Path("notebooks/2 b.ipynb"), '# Two\n<a id="here"></a>')
    alive = "[a](2%20b.ipynb#Two) [b](<2 b.ipynb#here>) [c](https://example.org/x) `[d](code)`"
    dead = '[e](3.ipynb) [f](2%20b.ipynb#Three) ![g](data/g.png) <a href="#nowhere">h</a>'
    write_notebook(Path("notebooks/1.ipynb"), alive + " $[0, 1](x)$", dead)
    status, said = run("notebooks/1.ipynb")
    links = [line.split()[-1] for line in said.splitlines() if "Dead link" in line]
    assert (status, links) == (1, ["3.ipynb", "2%20b.ipynb#Three", "data/g.png", "#nowhere"])


def test_a_link_to_a_file_that_students_do_not_get_is_reported(run, write_notebook):
    links = ["plot.png", "data/plot.png", "../private/hw.ipynb"]
    write_notebook(Path("notebooks/1.ipynb"), " ".join(f"[a]({link})" for link in [*links, "data"]))
    for link in links:
        write_notebook(Path("notebooks", link), "")
    status, said = run("notebooks/1.ipynb")
    reported = [line.split()[2] for line in said.splitlines() if "students do not get" in line]
    assert (status, reported) == (1, ["plot.png", "../private/hw.ipynb"])


def test_a_students_copy_is_run_but_never_given_outputs(run):
    path = Path("notebooks/homework/hw.ipynb")
    path.parent.mkdir(parents=True)
    stamp = {"bayesgrid": {"untouched": "digest"}}
    nbformat.write(new_notebook(cells=[new_code_cell("1 + 1")], metadata=stamp), path)
    before = path.read_bytes()
    assert (run("--update")[0], run()[0], path.read_bytes()) == (0, 0, before)


def test_outside_a_course_the_kits_own_notebooks_are_not_touched(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["check", "--update"]) == 1
    assert "There is no course here" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "prose", "stale"),
    [
        ("[0.6288, 0.9178]", "[0.377, 0.710]", "From 0.629 to .92.", ["0.629", ".92"]),
        ("0.118", "0.3", r"It is $11.8\%$, or 12 %.", ["11.8%", "12 %"]),
        ("11.8%", "30%", "It is 0.118.", ["0.118"]),
        ("100000", "5000", "Take 100,000 or $100{,}000$ draws.", ["100,000"]),
        ("6.78e-40", "1e-9", r"It is $6.8 \times 10^{-40}$.", ["6.8e-40"]),
        ("Beta(15, 4)", "Beta(12, 10)", r"$\text{Beta}(15,4)$", ["15", "4"]),
        ("-1.25", "0.5", "It falls by 1.25.", ["1.25"]),
        ("0.629", "0.6288", "It is 0.629.", []),
        ("0.629 and 0.6288166", "0.377 and 0.6288166", "It is 0.629.", ["0.629"]),
        ("0.25 and 0.25", "0.25 and 0.5", "It is 0.25.", []),
        ("0.52", "0.7", "Is it above 0.5?", []),
        ("2 3 0.5", "7", '2. See [3. Tails](3.ipynb), lecture 2, <p style="top:0.5em">', []),
    ],
)
def test_a_quoted_number_is_recognised_however_it_is_written(old, new, prose, stale):
    before, after = (
        new_notebook(cells=[new_markdown_cell(prose), saved("", text)]) for text in (old, new)
    )
    assert [each for _, numbers in stale_sentences(after, [before]) for each in numbers] == stale


@pytest.mark.parametrize(
    "text",
    ["[0.629, 0.918]", "6.78e-40", "100,000 draws", "<Figure size 640x480 with 1 Axes>", "at 0.75"],
)
def test_the_sanitiser_hides_no_number(text):
    assert sanitize(text) == text


def test_the_sanitiser_keeps_the_words_and_numbers_of_a_warning():
    warning = "/tmp/ipykernel_812/3141592.py:2: GridWarning: 58.5% is cut off"
    assert sanitize(warning) == "<cell>:2: GridWarning: 58.5% is cut off"
