"""Both conda environment files ask for what pyproject.toml asks for."""

import os
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# conda-forge's full packages would add Qt and pandoc, which the kit does not use.
PYPI_NAMES = {"matplotlib-base": "matplotlib", "nbconvert-core": "nbconvert"}
PYPI_NAMES["jupyter_client"] = "jupyter-client"
EXTRA_LINES = {"environment.yml": ["--editable .[test]"], "binder/environment.yml": []}


def read(name):
    return yaml.safe_load((ROOT / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXTRA_LINES)
def test_the_same_packages_with_the_same_bounds(name):
    *from_conda, from_pip = read(name)["dependencies"]
    for conda_name, pypi_name in PYPI_NAMES.items():
        from_conda = [line.replace(conda_name, pypi_name) for line in from_conda]
    # An exact Python, because Binder reads a range as its own, older default.
    expected = ["python=3.13", "pip", *PROJECT["dependencies"], *EXTRA_LINES[name]]
    assert sorted(from_conda + from_pip["pip"]) == sorted(expected)


@pytest.mark.parametrize("name", EXTRA_LINES)
def test_packages_come_from_conda_forge_alone(name):
    assert read(name)["channels"] == ["conda-forge", "nodefaults"]


def test_binder_can_run_post_build():
    script = ROOT / "binder/postBuild"
    assert os.access(script, os.X_OK)
    assert script.read_bytes().startswith(b"#!/bin/bash\n")
