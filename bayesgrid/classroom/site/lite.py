"""Build JupyterLite, with the kit already installed in its kernel."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bayesgrid.classroom.site import caching, python

KERNEL = "@jupyterlite/pyodide-kernel-extension"
# Named, because another extension in this environment might need a server.
EXTENSIONS = [
    KERNEL,
    "@deathbeds/jupyterlab-fonts",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "jupyterlab-slideshow",
]
INSTALLED = Path(sys.prefix, "share/jupyter/labextensions")
CLASSROOM = Path(__file__).resolve().parents[1]
OWN_EXTENSIONS = [CLASSROOM / "lab-slides", CLASSROOM / "site/extension"]
# The site's extension has a plugin in the place of each.
REPLACED_PLUGINS = [
    "@jupyterlab/notebook-extension:cell-executor",
    "@jupyterlite/application-extension:logo",
    "@jupyterlite/application-extension:opener",
    "@jupyterlite/application-extension:service-worker-manager",
    "@jupyterlite/services-extension:default-drive",
]
DOCUMENT_SETTINGS = {
    "autosaveInterval": 2,  # seconds
    # Never show the File Changed dialog, in which Enter overwrites. extension/tabs.js keeps both.
    "lastModifiedCheckMargin": 10**15,
}
# JupyterLite's File menu lacks the Download item that the homework tells students to use.
FILE_COMMANDS = ["docmanager:download", "bayesgrid:fresh-copy"]


def build_lite(contents: Path, out: Path, archive: Path | None, extras: list[str]) -> None:
    """Write to `out` a JupyterLite with the files in `contents` and the packages `extras`."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise ValueError(
            "This needs the kit's `site` extra. In a clone, run `make site`. With pip, install "
            'the kit again with [site], as in: pip install "bayesgrid[site] @ git+ADDRESS"'
        )
    kernel = python.write_python(out, INSTALLED / KERNEL, archive, extras)
    _run_jupyterlite(contents, out, _page_config(kernel))
    _version_extensions(out)
    caching.refresh_before_start(out)


def _page_config(kernel: dict[str, Any]) -> dict[str, Any]:
    settings = json.loads((CLASSROOM / "lab-settings.json").read_bytes())
    settings["@jupyterlab/docmanager-extension:plugin"] = DOCUMENT_SETTINGS
    settings["@jupyterlab/notebook-extension:tracker"]["autoStartDefaultKernel"] = True
    items = [{"command": command, "rank": 6} for command in FILE_COMMANDS]
    file_menu = {"id": "jp-mainmenu-file", "items": items}
    settings["@jupyterlab/mainmenu-extension:plugin"] = {"menus": [file_menu]}
    return {
        "disabledExtensions": REPLACED_PLUGINS,
        "exposeAppInBrowser": True,  # for the tests and benchmarks
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": settings,
    }


def _run_jupyterlite(contents: Path, out: Path, page: dict[str, Any]) -> None:
    extensions = [INSTALLED / name for name in EXTENSIONS] + OWN_EXTENSIONS
    build = {
        "apps": ["lab"],
        "contents": [str(contents)],
        "federated_extensions": [str(folder) for folder in extensions],
        "ignore_sys_prefix": ["federated_extensions"],
        "no_sourcemaps": True,
    }
    with TemporaryDirectory() as scratch:
        Path(scratch, "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
        Path(scratch, "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": page}))
        command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir=output"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise ValueError(f"JupyterLite could not build the site: {done.stderr[-600:]}")
        # JupyterLite empties its output folder first, so it cannot write to `out` itself.
        shutil.copytree(Path(scratch, "output"), out, dirs_exist_ok=True)


def _version_extensions(out: Path) -> None:
    """The kit's own extensions have no digests in the names of their files."""
    path = out / "jupyter-lite.json"
    config = json.loads(path.read_bytes())
    for extension in config["jupyter-config-data"]["federated_extensions"]:
        if extension["name"].startswith("bayesgrid-"):
            files = sorted((out / "extensions" / extension["name"]).rglob("*.*"))
            extension["load"] = caching.versioned(extension["load"], *files)
    path.write_text(json.dumps(config, indent=2), encoding="utf-8")
