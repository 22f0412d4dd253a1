"""A handout opened from its file, in Chromium or another browser."""

import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


@contextmanager
def open_handout(lab, path, **options):
    """Yield an object with the `page`, as ExplorerPage takes. The page must load nothing else."""
    with lab.browser.new_context(**options) as context:
        page, errors, requests = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            page.locator(".bg-explorer[hidden]").first.wait_for(state="detached")
        yield SimpleNamespace(page=page)
        assert errors == []
        assert requests == [path.as_uri()]


def _if_installed(name, driver):
    reason = f"{driver} is not on PATH."
    return pytest.param(name, marks=pytest.mark.skipif(not shutil.which(driver), reason=reason))


OTHER_BROWSERS = [
    _if_installed("firefox", "geckodriver"),
    _if_installed("webkit", "WebKitWebDriver"),
]
