"""Firefox and WebKitGTK, which has Safari's engine, driven by Selenium.

On Debian they need firefox-esr, webkit2gtk-driver and xvfb, and geckodriver on PATH::

    with start("firefox") as driver:
        driver.get(address)
"""

import os
import shutil
import subprocess
import warnings
from contextlib import contextmanager
from unittest.mock import patch

from selenium import webdriver

NAMES = ["firefox", "webkit"]


@contextmanager
def start(name):
    """Yield a Selenium driver with a new profile. In WebKit, open new windows, not tabs."""
    starter = {"firefox": _firefox, "webkit": _webkit}[name]
    # Selenium would otherwise look for drivers on the internet.
    with patch.dict(os.environ, SE_OFFLINE="true"), starter() as driver:
        driver.set_window_size(1280, 800)
        yield driver


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


@contextmanager
def _webkit():
    """WebKit has no headless mode, so it gets a virtual screen."""
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
            # Selenium's WebKit driver uses an argument that Selenium itself deprecates.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
            with driver:
                yield driver
        finally:
            screen.terminate()


def _program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(f"{names[0]} is not on PATH. See Testing, in docs/site.md.")
