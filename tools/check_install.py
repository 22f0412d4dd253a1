"""Use a plain install as an instructor would, from an empty folder outside the checkout.

ENVIRONMENT/bin/python -I tools/check_install.py [--site]
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen
from zipfile import ZipFile

import nbformat
from jupyter_server.serverapp import list_running_servers
from nbclient import NotebookClient

import bayesgrid

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND = Path(sysconfig.get_path("scripts"), "bayesgrid")
START = "00-start-here.ipynb"


def run(*arguments: str | Path) -> str:
    return subprocess.run(
        [COMMAND, *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def notebooks_in(folder: Path) -> set[Path]:
    found = (path.relative_to(folder) for path in folder.rglob("*.ipynb"))
    return {path for path in found if ".ipynb_checkpoints" not in path.parts}


def check_copy(copy: Path) -> None:
    package = Path(bayesgrid.__file__).parent
    assert CHECKOUT not in package.parents, "this is the checkout, not an install"
    run("lab", copy, "--copy-only")
    everything = notebooks_in(CHECKOUT / "notebooks")
    for_students = {path for path in everything if path.parts[0] != "instructor"}
    assert notebooks_in(copy) == notebooks_in(package / "notebooks") == for_students
    assert sorted(os.listdir(copy / "data")) == sorted(os.listdir(CHECKOUT / "notebooks/data"))


def check_server(copy: Path) -> None:
    """`bayesgrid lab` serves the start notebook, with slides and widgets and no news pop-up."""
    runtime = copy.parent / "runtime"
    runtime.mkdir()
    command = [COMMAND, "lab", copy, "--no-browser"]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime)}
    log = copy.parent / "server.log"
    with log.open("w") as out, subprocess.Popen(command, env=environment, stderr=out) as process:
        try:
            deadline = time.monotonic() + 120
            while not list(runtime.glob("jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            (server,) = list_running_servers(str(runtime))

            def fetch(path: str) -> str:
                headers = {"Authorization": f"token {server['token']}"}
                with urlopen(Request(server["url"] + path, headers=headers), timeout=60) as reply:
                    return reply.read().decode()

            assert f"lab/tree/{START}" in next(runtime.glob("*-open.html")).read_text()
            assert json.loads(fetch(f"api/contents/{START}"))["type"] == "notebook"
            page = fetch("lab")
            extensions = ("anywidget", "jupyterlab-manager", "slideshow", "bayesgrid-slides")
            assert all(name in page for name in extensions)
            news = json.loads(fetch("lab/api/settings/@jupyterlab/apputils-extension:notification"))
            assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
        finally:
            process.terminate()


def check_use(copy: Path) -> None:
    """The first and last lectures run, and every other command finds its libraries and files."""
    for lecture in START, max(path.name for path in copy.glob("*.ipynb")):
        notebook = nbformat.read(copy / lecture, as_version=4)
        NotebookClient(notebook, resources={"metadata": {"path": str(copy)}}).execute()
    run("handouts", "--still", "--out", "pages")
    assert "data:image/png" in Path("pages", START).with_suffix(".html").read_text("utf-8")
    Path("one").mkdir()
    shutil.copy(copy / "03-hpdi.ipynb", "one")
    run("handouts", "one")
    assert "data-frames=" in Path("handouts/03-hpdi.html").read_text("utf-8")
    assert START in run("links", "https://github.com/OWNER/REPO")
    assert "has no masters" in run("course", "own")
    assert notebooks_in(Path("own/notebooks")) == notebooks_in(copy)


def check_site(copy: Path) -> None:
    """With the site extra and no copy at hand, the site holds the kit and its notebooks."""
    run("site", "--still")
    assert notebooks_in(Path("site/live/files")) == notebooks_in(copy)
    (wheel,) = Path("site/live/wheels").glob("bayesgrid-*.whl")
    packed = ZipFile(wheel).namelist()
    assert "bayesgrid/__init__.py" in packed and not any(".ipynb" in name for name in packed)
    config = Path("site/live/jupyter-lite.json").read_text("utf-8")
    assert "cdn.jsdelivr.net/pyodide/" in config and "bayesgrid-slides" in config


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for check in check_copy, check_server, check_site if "--site" in sys.argv else check_use:
            check(Path(scratch, "course"))
    print(f"The install in {sys.prefix} works.")
