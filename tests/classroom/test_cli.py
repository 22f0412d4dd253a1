import pytest

from bayesgrid.cli import main


def test_no_command_lists_the_commands(capsys):
    assert main([]) == 0
    listed = capsys.readouterr().out
    assert all(
        f"    {name} " in listed
        for name in ("lab", "links", "handouts", "site", "release", "grade")
    )


def test_copy_only_copies_the_real_course(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["lab", "--copy-only"]) == 0
    assert capsys.readouterr().out.startswith("Copied ")
    copy = tmp_path / "bayesgrid-notebooks"
    assert (copy / "00-start-here.ipynb").is_file()
    assert {path.name for path in copy.iterdir() if path.is_dir()} == {"data", "homework"}
    assert not any(b"BEGIN SOLUTION" in path.read_bytes() for path in copy.rglob("*.ipynb"))


def test_links_and_handouts_use_the_copy_that_the_user_is_in(source, monkeypatch, capsys):
    monkeypatch.chdir(source)
    assert main(["links", "github.com/O/R", "--ref", "v1"]) == 0
    assert capsys.readouterr().out.count("/gh/O/R/v1?") == 4
    assert main(["handouts"]) == 0
    assert "Wrote 2 handouts" in capsys.readouterr().out
    assert (source / "handouts/01-summaries.html").is_file()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["handouts", "missing"], "missing holds no lectures"),
        (["links", "/a/local/folder"], "not the web address"),
        (["lab", "00-start-here.ipynb/inside", "--copy-only"], "00-start-here.ipynb"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_status(
    arguments, cause, source, monkeypatch, capsys
):
    monkeypatch.chdir(source)
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("bayesgrid: error: ") and cause in line
