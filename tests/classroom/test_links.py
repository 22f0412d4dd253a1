import subprocess
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrid.classroom.links import Repository, git_remote, link_sheet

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
    assert sheet.count("- [hw1](") == sheet.count("- [01-summaries](") == 2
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
