"""A real JupyterLab in headless Chromium, for tests, benchmarks and screenshots.

The server listens on 127.0.0.1 and keeps its notebooks and settings in a temporary folder::

    with start_lab() as lab, lab.open("notebooks/03-hpdi.ipynb") as notebook:
        notebook.run_all()
        notebook.page.screenshot(path="hpdi.png")
"""

import ast
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import sync_playwright

PANEL = "jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}?.sessionContext?.session?.kernel"


@contextmanager
def start_lab():
    """Start JupyterLab and Chromium, and stop both afterwards."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Path(folder)
        (home / "root").mkdir()
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        token = secrets.token_hex(16)
        environment = os.environ | {name: str(home / name) for name in folders}
        environment["JUPYTER_TOKEN"] = token
        environment["PATH"] = os.pathsep.join(
            [str(Path(sys.executable).parent), os.environ["PATH"]]
        )
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={home / 'root'}"),
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with (home / "server.log").open("w") as log:
            server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            yield Lab(home, browser, _wait_for_port(server, home), token)
            browser.close()
        finally:
            server.terminate()
            server.wait()


def _wait_for_port(server, home):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes this page just after the file that holds its port.
        for page in home.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html"):
            info = page.with_name(page.name.replace("-open.html", ".json"))
            return json.loads(info.read_text())["port"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "server.log").read_text())


class Lab:
    """A running server, and a browser to open its notebooks in."""

    def __init__(self, home, browser, port, token):
        self.home, self.browser, self.port, self.token = home, browser, port, token

    def write(self, *cells):
        """Write a notebook from strings of code or nbformat cells, and return its path."""
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        path = Path(tempfile.mkdtemp(dir=self.home)) / "scratch.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
        return path

    @contextmanager
    def open(self, path, *, size=(1280, 720), dark=False, port=None):
        """Open a copy of a notebook, beside copies of its neighbours, on a kernel of its own."""
        path = Path(path)
        folder = self.home / "root" / secrets.token_hex(4)
        shutil.copytree(path.parent, folder, ignore=shutil.ignore_patterns(".*"))
        self._reset_settings(dark)
        origin = f"http://127.0.0.1:{port or self.port}"
        url = f"{origin}/lab/workspaces/{folder.name}/tree/{folder.name}/{path.name}"
        context = self.browser.new_context(viewport={"width": size[0], "height": size[1]})
        try:
            yield Notebook(context.new_page(), f"{url}?token={self.token}", folder / path.name)
        finally:
            sessions = f"http://127.0.0.1:{self.port}/api/sessions"
            headers = {"Authorization": f"token {self.token}"}
            for session in context.request.get(sessions, headers=headers).json():
                if session["path"].startswith(folder.name):
                    context.request.delete(f"{sessions}/{session['id']}", headers=headers)
            context.close()

    def _reset_settings(self, dark):
        """Leave every setting but the theme as a student finds it."""
        folder = self.home / "JUPYTER_CONFIG_DIR" / "lab" / "user-settings"
        shutil.rmtree(folder, ignore_errors=True)
        file = folder / "@jupyterlab" / "apputils-extension" / "themes.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps({"theme": "JupyterLab Dark" if dark else "JupyterLab Light"}))


class Notebook:
    """A notebook open in a page. `errors` and `outside_requests` fill up as it is used."""

    def __init__(self, page, url, path):
        self.page, self.url, self.path = page, url, path
        self.errors, self.outside_requests = [], []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._note_message)
        page.on("request", self._note_request)
        self.load()

    def _note_message(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            self.outside_requests.append(request.url)

    def load(self):
        """Load the page, or load it again, and wait for the kernel."""
        self.page.goto(self.url)
        self.wait_until_loaded()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_until_loaded(self):
        self.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        self.wait_until_idle()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def wait_until_idle(self):
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle'")

    def menu(self, title, item):
        self.page.locator(".lm-MenuBar").get_by_text(title, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()
        self.page.mouse.move(0, 0)  # An explorer under the pointer would start to fetch frames.

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def select(self, index):
        self.page.evaluate(f"index => {{ {PANEL}.content.activeCellIndex = index }}", index)

    def run(self, index):
        self.select(index)
        self.command("notebook:run-cell")

    def run_all(self):
        self.menu("Run", "Run All Cells")
        running = self.page.locator(".jp-InputPrompt", has_text="[*]")
        running.first.wait_for(state="detached")
        self.wait_until_idle()

    def evaluate(self, expression):
        """The value in the kernel of a Python expression, which JSON must be able to hold."""
        script = f"""async expression => {{
            const request = {{code: "", silent: true, user_expressions: {{expression}}}};
            const reply = await {KERNEL}.requestExecute(request).done;
            return reply.content.user_expressions.expression;
        }}"""
        reply = self.page.evaluate(script, f"__import__('json').dumps({expression})")
        assert reply["status"] == "ok", reply
        return json.loads(ast.literal_eval(reply["data"]["text/plain"]))

    def wait_for(self, expression):
        """Wait until a Python expression is true in the kernel."""
        deadline = time.monotonic() + 30
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, f"Never true: {expression}"
            self.page.wait_for_timeout(50)

    def cells(self):
        """The cells as they would be saved now."""
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def complaints(self):
        """Every traceback, and everything written to stderr, in the cells' outputs."""
        outputs = [output for cell in self.cells() for output in cell.get("outputs", [])]
        return [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]

    def restart_kernel(self):
        self.page.evaluate(f"{KERNEL}.restart()")
        self.wait_until_idle()

    def shut_down_kernel(self):
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
