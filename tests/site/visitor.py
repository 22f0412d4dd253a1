"""A course site served on 127.0.0.1, and a student who visits it in headless Chromium."""

import re
import shutil
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, urlsplit

from playwright.sync_api import sync_playwright

from tests.browser.lab import KERNEL, PANEL, Notebook

PATIENCE = 120_000  # ms, for Python to start on a busy machine
# No other name resolves, so a stray request is recorded and goes nowhere.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # A tab may close in mid-download.
            super().handle()


class CachingHandler(QuietHandler):
    """Lets browsers keep each file for ten minutes, as GitHub Pages does."""

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


@contextmanager
def serve(folder, handler=QuietHandler):
    """Yield the address of a server for `folder`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def start_chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY]
        )


class Visitor:
    """One student's browser, which keeps its storage from tab to tab."""

    def __init__(self, context):
        self.context, self.requests = context, []
        context.on("request", lambda request: self.requests.append(request.url))

    @property
    def outside_requests(self):
        """Those of every tab, and of the workers that run Python."""
        return [url for url in self.requests if urlsplit(url).hostname not in (None, "127.0.0.1")]

    def visit(self, address):
        page = self.context.new_page()
        page.goto(address)
        return page

    def open(self, address, name):
        """In a new tab, press a notebook's button on the page at `address`."""
        return LiveNotebook(self.visit(address).locator(f"a.button[href$='={quote(name)}']"))


class LiveNotebook(Notebook):
    """The notebook that a button of the site opens. Python may still be starting."""

    def __init__(self, button):
        self.button = button
        super().__init__(button.page, url=None, path=None)

    def load(self):
        self.page.set_default_timeout(PATIENCE)
        self.button.click()
        self.wait_until_open()

    def reload(self):
        self.page.reload()
        self.wait_until_open()

    def wait_until_open(self):
        self.page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.isReady")

    def run_all(self):
        # The prompts show [*] only once there is a kernel.
        self.page.wait_for_function(f"Boolean({KERNEL})")
        super().run_all()

    def _note_message(self, message):
        # Jupyter asks for a Markdown picture at the wrong address before it corrects that.
        if not re.search(r"/lab/data/|/favicon\.ico", message.location["url"]):
            super()._note_message(message)

    def type_over(self, index, text):
        """Replace the text of a code cell, with the mouse and keys."""
        self.page.locator(".jp-Notebook:visible .jp-Cell").nth(index).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Escape")

    def wait_for_autosave(self):
        """Wait until the browser's storage holds the cells' text and outputs."""
        is_stored = f"""async () => {{
            const stored = await jupyterapp.serviceManager.contents.get(
                {PANEL}.context.path, {{content: true}});
            const gist = notebook => JSON.stringify(notebook.cells.map(c => [c.source, c.outputs]));
            return gist(stored.content) === gist({PANEL}.model.toJSON());
        }}"""
        self.wait_until(lambda: self.page.evaluate(is_stored))

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "It did not happen within a minute."
            self.page.wait_for_timeout(200)

    def sources(self):
        return [cell["source"] for cell in self.cells()]

    def stored(self, path):
        """The content of a file in the file list."""
        script = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
        return self.page.evaluate(script, path)["content"]

    def stored_sources(self, path):
        return ["".join(cell["source"]) for cell in self.stored(path)["cells"]]

    def notice(self, text=""):
        return self.page.locator(".Toastify__toast", has_text=text)

    def file(self, name):
        """A row of the file browser."""
        return self.page.locator(".jp-DirListing-item").get_by_text(name, exact=True)
