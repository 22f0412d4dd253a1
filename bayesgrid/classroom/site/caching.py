"""Keep a browser's cache from showing an earlier edition of the site.

A static host chooses its own headers. So a file that may change either has a digest in its
address, or is checked with the host before it is used. extension/drive.js checks the notebooks.
"""

import json
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

# JupyterLite fetches these by fixed addresses as it starts.
FIXED_ADDRESSES = ["**/jupyter-lite.json", "api/contents/**/all.json", "build/schemas/all*.json"]
LITE_STARTS = "await import("
# If the host no longer has this page, load the one that it has. Offline, carry on.
CHECK_PAGE = """<script>
fetch(location.href, { cache: "no-cache" }).then(async (response) => {
  if (response.ok && !(await response.text()).includes("%s")) location.reload();
}, () => {});
</script>"""
REFRESH = """await Promise.allSettled(%s.map(
          async (url) => (await fetch(url, { cache: "no-cache" })).blob()));
        """


def versioned(address: str, *files: Path) -> str:
    """`address`, with a query that changes whenever one of `files` does."""
    return f"{address}?v={_digest(b''.join(file.read_bytes() for file in files))}"


def self_checking(page: str) -> str:
    """A page that reloads itself if the browser showed an old copy."""
    # First in the head, since a handout's Content-Security-Policy forbids any script after it.
    return page.replace("<head>", f"<head>{CHECK_PAGE % _digest(page.encode())}", 1)


def refresh_before_start(lite: Path) -> None:
    """Have JupyterLite's page renew the cached settings and lists of files before it reads them."""
    files = [file for pattern in FIXED_ADDRESSES for file in sorted(lite.glob(pattern))]
    addresses = [f"../{quote(file.relative_to(lite).as_posix())}" for file in files]
    path = lite / "lab/index.html"
    before, after = path.read_text(encoding="utf-8").split(LITE_STARTS)
    page = before + REFRESH % json.dumps(addresses) + LITE_STARTS + after
    path.write_text(self_checking(page), encoding="utf-8")


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
