"""The marking desk in a browser, opened with ``bayesgrid mark`` as an instructor would."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.browser.lab import Notebook, _wait_for_port

BAYESGRID = (sys.executable, "-c", "import sys, bayesgrid.cli as cli; sys.exit(cli.main())")


@contextmanager
def open_desk(browser, out, size=(1366, 768)):
    """Serve a graded folder on 127.0.0.1, and open its desk."""
    with tempfile.TemporaryDirectory() as folder:
        home, token = Path(folder), secrets.token_hex(16)
        names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = os.environ | {name: str(home / name) for name in names}
        lab = {"expose_app_in_browser": True, "extension_manager": "readonly"}
        settings = home / "JUPYTER_CONFIG_DIR" / "jupyter_lab_config.json"
        settings.parent.mkdir()
        settings.write_text(json.dumps({"ServerApp": {"ip": "127.0.0.1"}, "LabApp": lab}))
        with (home / "server.log").open("w") as log:
            server = subprocess.Popen(
                [*BAYESGRID, "mark", out, "--no-browser", "--port=0"],
                env=environment | {"JUPYTER_TOKEN": token},
                stdout=log,
                stderr=log,
            )
        context = browser.new_context(viewport={"width": size[0], "height": size[1]})
        try:
            url = f"http://127.0.0.1:{_wait_for_port(server, home)}/?token={token}"
            desk = DeskPage(context.new_page(), url, out / "desk.ipynb")
            desk.start()
            yield desk
        finally:
            context.close()
            server.terminate()
            server.wait()


class DeskPage(Notebook):
    def start(self):
        self.page.keyboard.press("Shift+Enter")
        self.page.locator(".bg-desk .mark:focus").wait_for()

    def start_again(self):
        """After the kernel has died: wait for the new one, and run the desk's cell again."""
        self.page.locator(".jp-Dialog").get_by_role("button", name="Ok").click()
        self.wait_until_idle()
        self.page.locator(".bg-desk").evaluate("desk => desk.remove()")
        self.page.locator(".jp-InputPrompt").first.click()
        self.start()

    def press(self, key, typed=""):
        """Type, press a key that the kernel must answer, and wait for its answer."""
        turn = self.page.locator(".bg-desk").get_attribute("data-turn")
        self.page.keyboard.type(typed)
        self.page.keyboard.press(key)
        self.page.locator(f'.bg-desk:not([data-turn="{turn}"])').wait_for()

    def text(self, selector):
        return self.page.locator(f".bg-desk {selector}").inner_text()

    def wait_for_reports(self):
        self.page.locator(".bg-desk .reports", has_text="up to date").wait_for()
