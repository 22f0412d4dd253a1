"""Follow docs/own-course.md outside the checkout, running its commands as they are written.

.venv/bin/python tools/check_own_course.py CONDA_ENVIRONMENT

The conda environment stands for the one that Binder starts from, and is changed.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayesgrid.classroom.later import without_links

CHECKOUT = Path(__file__).resolve().parents[1]
PAGE = (CHECKOUT / "docs/own-course.md").read_text(encoding="utf-8")
COMMANDS = iter(re.findall(r"^```sh\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
EDITED, HELD = "02-credible-intervals.ipynb", "03-hpdi.ipynb"
OWN, NEW, DELETED = "2b my survey.ipynb", "11-new.ipynb", "data/README.md"
KIT, COURSE = Path("bayesgrid"), Path("my-course")
NOTEBOOKS = COURSE / "notebooks"


def shell(script: str, folder: Path) -> str:
    """Run commands, in the course's environment once there is one, and return what they print."""
    if folder == COURSE:
        script = f"source .venv/bin/activate\n{script}"
    print(f"\n$ {script.strip()}", flush=True)
    done = subprocess.run(["bash", "-ec", script], cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}\nThose commands failed.")
    return done.stdout


def follow(expected: str, folder: Path = COURSE) -> str:
    """Run the page's next block of commands, which must hold the `expected` words."""
    script = next(COMMANDS)
    assert expected in script, f"The page has changed: {expected!r} is not in\n{script}"
    printed = shell(script, folder)
    print(*printed.splitlines()[-25:], sep="\n", flush=True)
    return printed


def text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def edit(path: Path, pattern: str, replacement: str) -> None:
    edited, count = re.subn(pattern, replacement, text(path), count=1, flags=re.MULTILINE)
    assert count, f"{pattern!r} is not in {path}"
    path.write_text(edited, encoding="utf-8")


def write_lecture(path: Path, prose: str, *code: str) -> None:
    nbformat.write(new_notebook(cells=[new_markdown_cell(prose), *map(new_code_cell, code)]), path)


def set_up_git() -> None:
    """Give git an author, and a local repository to push to in place of GitHub's."""
    shell("git init --quiet --bare --initial-branch main github", Path())
    Path("gitconfig").write_text(
        "[user]\nname = Instructor\nemail = instructor@example.org\n"
        f'[url "{Path("github").resolve()}"]\npushInsteadOf = https://github.com/OWNER/REPO\n'
    )
    os.environ["GIT_CONFIG_GLOBAL"] = str(Path("gitconfig").resolve())


def clone_a_small_kit() -> None:
    """Clone the working tree, less most notebooks and the links to them."""
    for name in shell("git ls-files --cached --others --exclude-standard", CHECKOUT).splitlines():
        if (CHECKOUT / name).is_file() and not name.startswith("tests/"):
            Path("upstream", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, Path("upstream", name))
    paths = list(Path("upstream/notebooks").rglob("*.ipynb"))
    dropped = {path.name for path in paths} - {EDITED, HELD, "hw1.ipynb"}
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            cell.source = without_links(cell.source, {*dropped, Path(DELETED).name})
        if path.name in dropped:
            path.unlink()
        elif path.name != "hw1.ipynb":
            nbformat.write(notebook, path)
    shell("git init --quiet && git add --all && git commit --quiet -m Kit", Path("upstream"))
    shell(f"git clone --quiet upstream {KIT}", Path())


def start() -> None:
    # uv installs the dependencies in seconds, which leaves pip only the kit and the site's pins.
    uv = Path(sys.executable).with_name("uv")
    shell(f"python3 -m venv {KIT}/.venv && python3 -m venv {COURSE}/.venv", Path())
    for folder in KIT, COURSE:
        shell(f"'{uv}' pip install -q --python {folder}/.venv -r {KIT}/pyproject.toml", Path())
    follow("bayesgrid course", KIT)
    assert (COURSE / "private/hw1.ipynb").is_file()
    where = shell("python -c 'import bayesgrid; print(bayesgrid.__file__)'", COURSE)
    assert Path(where).is_relative_to(COURSE.resolve())
    # The installed wheel packs itself into the same wheel.
    assert "up to date" in shell("bayesgrid course .", COURSE)


def edit_and_add_lectures() -> None:
    edit(NOTEBOOKS / EDITED, "successes=14", "successes=11")
    assert "0.629, 0.918 in: " in follow("check --update")
    prose = f"# My survey\n\nNext is [the HPDI]({HELD})."
    write_lecture(NOTEBOOKS / OWN, prose, "import seaborn\nprint(6 * 7)")
    (NOTEBOOKS / DELETED).unlink()
    follow("seaborn")


def set_and_grade_homework() -> None:
    follow("bayesgrid new")
    follow("bayesgrid release")
    with ZipFile(COURSE / "private/submissions.zip", "w") as download:
        download.write(NOTEBOOKS / "homework/week9.ipynb", "ann.ipynb")
    follow("bayesgrid grade")
    assert "ann" in text(COURSE / "private/graded/week9/gradebook.csv")


def publish() -> None:
    follow("later/")
    assert f"later/{HELD}: ok" in follow("bayesgrid check")
    follow("bayesgrid site")
    files = COURSE / "site/live/files"
    published = {path.name for path in files.rglob("*.ipynb")}
    assert published == {EDITED, OWN, "hw1.ipynb", "week9.ipynb"}
    assert "Next is the HPDI." in text(files / OWN)
    assert list((COURSE / "site").rglob("seaborn-*.whl"))
    for pages in COURSE / "site", COURSE / "handouts":
        assert "My survey" in text(pages / "index.html")
        assert "Next is the HPDI." in text(pages / OWN.replace(".ipynb", ".html"))
        assert not any(Path(HELD).stem in text(page) for page in pages.glob("*.html"))
    links = follow("git push")
    assert "owner.github.io/REPO" in links and "week9" in links and f"path={HELD}" not in links


def launch_on_binder(environment: Path) -> None:
    """As repo2docker does: update an environment that has JupyterLab, and run postBuild."""
    shell("git clone --quiet github binder", Path())
    assert not Path("binder/private").exists()
    inside = f"micromamba run --prefix '{environment}'"
    shell(
        f"{inside} python -m pip uninstall --quiet --yes bayesgrid\n"
        f"micromamba env update --quiet --yes --prefix '{environment}' --file environment.yml\n"
        f"REPO_DIR=$PWD {inside} bash postBuild\n"
        f"{inside} bayesgrid check",
        Path("binder"),
    )
    assert not list(Path("binder").rglob(HELD))


def upgrade() -> None:
    edit(Path("upstream/pyproject.toml"), r'^version = ".*"', 'version = "99.0"')
    for name in EDITED, HELD, DELETED:
        edit(Path("upstream/notebooks", name), r'(^|")# ', r"\1# Corrected: ")
    write_lecture(Path("upstream/notebooks", NEW), "# New")
    shell("git add --all && git commit --quiet -m Newer", Path("upstream"))
    follow("pull")
    assert "99.0" in shell("bayesgrid --version", COURSE)
    changed = shell("git status --short notebooks", COURSE).splitlines()
    assert changed == [f" M notebooks/later/{HELD}", f"?? notebooks/{NEW}"]
    added = re.findall(r"^\+(?!\+\+).*", follow("--diff"), re.MULTILINE)
    assert len(added) == 2 and all("Corrected: " in line for line in added), added


if __name__ == "__main__":
    conda_environment = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        set_up_git()
        clone_a_small_kit()
        start()
        edit_and_add_lectures()
        set_and_grade_homework()
        publish()
        launch_on_binder(conda_environment)
        upgrade()
    assert next(COMMANDS, None) is None, "The page has commands that were not followed."
    print("\nThe page's commands work.")
