"""A student's own code, on the Python that the site starts."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from bayesgrid.classroom import course
from bayesgrid.classroom.site import bytecode, pyodide
from bayesgrid.cli import main
from tests.browser.explorer_page import ExplorerPage
from tests.site.visitor import QuietHandler, serve

OWN_CODE = """
%pip install ipywidgets pandas
import cloudpickle, importlib, importlib.metadata, inspect, io, sqlite3, ssl
import matplotlib.pyplot as plt, numpy as np, pandas as pd, scipy
from mpl_toolkits.mplot3d import Axes3D
from sklearn.linear_model import LinearRegression  # Pyodide loads this one itself.

for name in scipy.submodules:
    importlib.import_module(f"scipy.{name}")
p = np.linspace(0, 1, 10_001)
assert np.allclose(scipy.stats.beta(15, 4).cdf(scipy.stats.beta(15, 4).ppf(p)), p)
assert np.allclose(scipy.linalg.solve([[2, 0], [1, 1]], [2, 3]), [1, 2])
assert np.allclose(LinearRegression().fit([[0], [1]], [1, 4]).coef_, 3)
assert pd.Timestamp("2024-07-01 12:00Z").tz_convert("Europe/Paris").hour == 14
assert importlib.metadata.version("pandas") == pd.__version__
assert "def quantile" in inspect.getsource(np.quantile)
plt.figure().add_subplot(projection="3d").set_title(r"$\\theta$")
for kind in "jpg", "pdf", "png", "svg":
    plt.savefig(io.BytesIO(), format=kind)
with open("mine.py", "w") as file:
    file.write("answer = 42")
importlib.invalidate_caches()
from mine import answer
print("The answer is", answer)
"""


class OtherOrigin(QuietHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


def test_the_libraries_are_whole(site, student):
    notebook = student.open(site, course.START)
    first, second, _ = (i for i, c in enumerate(notebook.cells()) if c["cell_type"] == "code")
    notebook.type_over(first, OWN_CODE)
    notebook.type_over(second, "import bayesgrid as bg; bg.Beta(-1, 1)")
    notebook.run_all()
    cells = notebook.page.locator(".jp-Cell")
    expect(cells.nth(first)).to_contain_text("The answer is 42")
    expect(cells.nth(second).locator(".jp-OutputArea")).to_contain_text("raise ValueError")

    notebook.type_over(second, "bg.BinomialD")
    notebook.page.keyboard.press("Enter")

    def tab_completes():
        # One Tab offers the name and the next takes it. JupyterLab drops an offer after a second.
        notebook.page.keyboard.press("Tab")
        notebook.page.wait_for_timeout(1500)
        return notebook.cells()[second]["source"] == "bg.BinomialData"

    notebook.wait_until(tab_completes)


@pytest.mark.parametrize("compiles", sorted({False, bytecode.CAN_COMPILE}))
def test_by_default_python_comes_from_the_cdn(compiles, archive, student, tmp_path, monkeypatch):
    """A second server on 127.0.0.1 stands for the CDN."""
    pyodide.unpack(archive, tmp_path / "cdn", [])
    with serve(tmp_path / "cdn", OtherOrigin) as cdn, serve(tmp_path / "site") as site:
        monkeypatch.setattr(pyodide, "CDN", f"{cdn}/")
        monkeypatch.setattr(bytecode, "CAN_COMPILE", compiles)
        folders = [str(course.shipped_folder()), "--out", str(tmp_path / "site")]
        assert main(["site", *folders, "--still"]) == 0
        notebook = student.open(site, course.START)
        notebook.run_all()
        ExplorerPage(notebook)
        assert notebook.complaints() == []
    assert f"{cdn}/pyodide.asm.wasm" in student.requests
    assert compiles == any(urlsplit(url).path.endswith("bytecode.zip") for url in student.requests)
