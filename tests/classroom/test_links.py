import subprocess
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrid.classroom.links import Repository, git_remote, link_sheet
from bayesgrid.cli import main

NOTEBOOK = Path("03-hpdi.ipynb")
OPENS = "?urlpath=lab/tree/notebooks/03-hpdi.ipynb"
REPOSITORY = Repository.from_url("https://github.com/OWNER/REPO")


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/OWNER/REPO",
        "https://github.com/OWNER/REPO.git",
        " http://www.GitHub.com/OWNER/REPO/\n",
        "github.com/OWNER/REPO",
        "git@github.com:OWNER/REPO.git",
        "ssh://git@github.com:22/OWNER/REPO.git",
        "git+https://github.com/OWNER/REPO.git",
        "https://me:secret@github.com/OWNER/REPO.git",
        "https://github.com/OWNER/REPO?tab=readme-ov-file#install",
        "https://github.com/OWNER/REPO/issues",
    ],
)
def test_every_way_of_writing_an_address_gives_the_same_link(url):
    link = Repository.from_url(url).binder_link(NOTEBOOK)
    assert link == f"https://mybinder.org/v2/gh/OWNER/REPO/HEAD{OPENS}"


@pytest.mark.parametrize(
    ("url", "ref", "spec"),
    [
        ("github.com/O/R", "fall/2027", "gh/O/R/fall%2F2027"),
        ("github.com/O/R/tree/fall/2027", None, "gh/O/R/fall%2F2027"),
        ("github.com/O/R/blob/v1/notebooks/03-hpdi.ipynb", None, "gh/O/R/v1"),
        ("github.com/O/R/blob/v1/README.md", "v2", "gh/O/R/v2"),
        ("https://gitlab.com/G/SUB/R/-/tree/v1", None, "gl/G%2FSUB%2FR/v1"),
        (
            "https://me:secret@example.edu:8443/R",
            None,
            "git/https%3A%2F%2Fexample.edu%3A8443%2FR/HEAD",
        ),
    ],
)
def test_branches_and_other_hosts(url, ref, spec):
    link = Repository.from_url(url, ref).binder_link(NOTEBOOK)
    assert link == f"https://mybinder.org/v2/{spec}{OPENS}"


@pytest.mark.parametrize(
    "url", ["/home/me/kit", "../kit", "file:///kit", r"C:\kit", "OWNER/REPO", "github.com/OWNER"]
)
def test_what_binder_cannot_clone_is_refused(url):
    with pytest.raises(ValueError, match="Give one like"):
        Repository.from_url(url)


@pytest.mark.parametrize(
    ("hub", "base"),
    [
        ("hub.example.edu", "https://hub.example.edu"),
        ("https://hub.example.edu/hub/login?next=%2Fhub%2F", "https://hub.example.edu"),
        ("https://example.edu/jupyter/user/me/lab?token=secret", "https://example.edu/jupyter"),
        ("http://example.edu:8000/hubble/", "http://example.edu:8000/hubble"),
    ],
)
def test_a_hub_link_from_any_page_of_the_hub(hub, base):
    link = Repository.from_url("git@github.com:O/R.git", "v1").hub_link(NOTEBOOK, hub)
    assert link.partition("?")[0] == f"{base}/hub/user-redirect/git-pull"
    assert parse_qs(urlsplit(link).query) == {
        "repo": ["https://github.com/O/R"],
        "urlpath": ["lab/tree/R/notebooks/03-hpdi.ipynb"],
        "branch": ["v1"],
    }


@given(st.text(alphabet="aθ #?&%+()[]<>", min_size=1))
def test_any_file_name_survives_in_a_link(name):
    link = REPOSITORY.binder_link(Path(name))
    (path,) = parse_qs(urlsplit(link).query)["urlpath"]
    assert unquote(path) == f"lab/tree/notebooks/{name}"
    assert not set(link) & set(" ()<>")


def test_the_sheet_links_each_student_notebook_and_no_master(source):
    sheet = link_sheet(REPOSITORY, source, hub="hub.example.edu")
    assert sheet.startswith("[![Launch on Binder](https://mybinder.org/badge_logo.svg)](https://")
    assert sheet.count("- [hw1](") == sheet.count("- [01-summaries](") == 3
    assert sheet.count("git-pull") == 3
    assert "instructor" not in sheet and "private" not in sheet
    assert "git-pull" not in link_sheet(REPOSITORY, source)


def test_the_default_is_the_git_remote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    with pytest.raises(ValueError, match="no git remote"):
        git_remote()
    subprocess.run(["git", "remote", "add", "origin", "git@example.edu:O/R.git"], check=True)
    assert git_remote() == "git@example.edu:O/R.git"


@pytest.mark.parametrize(
    ("arguments", "front"),
    [
        (["git@github.com:Owner/Stats.git"], "https://owner.github.io/Stats/"),
        (["github.com/Owner/Owner.github.io"], "https://owner.github.io/"),
        (
            ["gitlab.com/G/R", "--site", "www.example.edu/~me/a b"],
            "https://www.example.edu/~me/a%20b/",
        ),
        (
            ["github.com/O/R", "--site", "https://example.edu/s/index.html"],
            "https://example.edu/s/",
        ),
        (
            ["github.com/O/R", "--site", "example.edu/live/lab/?path=a.ipynb"],
            "https://example.edu/",
        ),
    ],
)
def test_the_site_s_addresses(arguments, front, source, monkeypatch, capsys):
    monkeypatch.chdir(source)
    assert main(["links", *arguments]) == 0
    sheet = capsys.readouterr().out
    assert f"<{front}>" in sheet
    assert f"- [hw1]({front}live/lab/index.html?path=homework/hw1.ipynb)" in sheet


def test_no_site_is_guessed_for_another_host(source):
    assert "course site" not in link_sheet(Repository.from_url("gitlab.com/G/R"), source)


@pytest.fixture(params=["in a clone", "elsewhere"])
def published(request, tmp_path, monkeypatch):
    """A repository with a tag and a branch, which git reads in place of github.com/O/R."""
    clone = tmp_path / "clone"
    git = ["git", "-C", clone, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    clone.mkdir()
    for command in "init", "commit --allow-empty --message=1", "tag v1", "branch fall/2027":
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    # In a clone, the address leads nowhere, as with no network.
    in_clone = request.param == "in a clone"
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv(
        "GIT_CONFIG_KEY_0", f"url.{tmp_path / 'no' if in_clone else clone}.insteadOf"
    )
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/O/R")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.chdir(clone if in_clone else tmp_path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["github.com/O/R", "--ref", "v1"], "git branch v1-class v1"),
        (["github.com/O/R/tree/v1"], "v1 is a tag"),
        (["github.com/O/R/releases/tag/v1"], "v1 is a tag"),
        (["github.com/O/R", "--ref", "4b2f90f"], "needs a branch"),
        (["github.com/O/R", "--ref", "2027"], "needs a branch"),
    ],
)
def test_a_hub_link_to_anything_but_a_branch_is_refused(arguments, cause, published, capsys):
    assert main(["links", *arguments, "--hub", "hub.example.edu"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and cause in printed.err


def test_a_hub_link_to_a_branch(published, capsys):
    assert main(["links", "github.com/O/R", "--ref", "fall/2027", "--hub", "hub.example.edu"]) == 0
    assert "&branch=fall%2F2027" in capsys.readouterr().out
