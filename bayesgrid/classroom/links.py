"""Links that launch a published copy of the notebooks on its site, Binder or a JupyterHub."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlencode, urlsplit

from bayesgrid.classroom import course

BINDER = "https://mybinder.org"
EXAMPLE = "https://github.com/OWNER/REPO"


@dataclass(frozen=True)
class Repository:
    """A public git repository, and the branch or tag to launch (None for its default)."""

    origin: str
    path: str
    ref: str | None = None

    @classmethod
    def from_url(cls, url: str, ref: str | None = None) -> "Repository":
        """Read an address as git or a browser shows it. A user name or token is dropped."""
        origin, path = _split_address(url, "a public repository", EXAMPLE)
        # A page inside the repository: GitHub's /tree/REF/..., GitLab's /-/tree/REF/...
        if origin == "https://github.com" and path.count("/") > 1:
            owner, name, page = path.split("/", 2)
            path = f"{owner}/{name}"
        else:
            path, _, page = path.partition("/-/")
        if not path or (origin == "https://github.com" and "/" not in path):
            raise ValueError(f"{origin}/{path} names no repository. Give one like {EXAMPLE}.")
        shown = re.match(
            r"(?:tree|blob|releases/tag|tags)/(.+?)(?:/notebooks(?:/.*)?|/[^/]+\.md)?$", page
        )
        return cls(origin, path.removesuffix(".git"), ref or (unquote(shown[1]) if shown else None))

    @property
    def url(self) -> str:
        """The address to clone."""
        return f"{self.origin}/{self.path}"

    @property
    def pages_site(self) -> str | None:
        """Where GitHub Pages serves this repository's site, if it is on GitHub."""
        if self.origin != "https://github.com":
            return None
        owner, name = self.path.split("/")
        host = f"{owner.lower()}.github.io"
        return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"

    def require_branch(self) -> None:
        """Refuse a tag or a commit, which nbgitpuller can clone but cannot update."""
        if not self.ref:
            return
        branch, tag = f"refs/heads/{self.ref}", f"refs/tags/{self.ref}"
        # This clone is asked first, because it needs no network.
        found = _find_refs(".", branch, tag) or _find_refs(self.url, branch, tag)
        if branch in found:
            return
        if tag in found:
            raise ValueError(
                f"{self.ref} is a tag, and a hub link to a tag fails on the second click. Make a "
                f"branch, and name it with --ref: git branch {self.ref}-class {self.ref} && "
                f"git push origin {self.ref}-class"
            )
        raise ValueError(
            f"A hub link needs a branch, and git found none named {self.ref} here or at "
            f"{self.url}. Check the name and the network, or leave out --ref."
        )

    def binder_link(self, notebook: Path) -> str:
        """The link that opens a notebook on mybinder.org."""
        source = {
            "https://github.com": f"gh/{quote(self.path)}",
            "https://gitlab.com": f"gl/{quote(self.path, safe='')}",
        }.get(self.origin, f"git/{quote(self.url, safe='')}")
        query = urlencode({"urlpath": _lab_path("notebooks", notebook)}, safe="/")
        return f"{BINDER}/v2/{source}/{quote(self.ref or 'HEAD', safe='')}?{query}"

    def hub_link(self, notebook: Path, hub: str) -> str:
        """The nbgitpuller link that updates a student's copy on a hub and opens a notebook."""
        origin, path = _split_address(hub, "a JupyterHub", "https://HUB.YOUR-SCHOOL.edu")
        prefix = re.sub(r"/(hub|user)(/.*)?$", "", f"/{path}").rstrip("/")
        clone = self.path.rpartition("/")[2]
        query = {"repo": self.url, "urlpath": _lab_path(f"{clone}/notebooks", notebook)}
        if self.ref:
            query["branch"] = self.ref
        return f"{origin}{quote(prefix)}/hub/user-redirect/git-pull?{urlencode(query)}"


def _lab_path(folder: str, notebook: Path) -> str:
    return quote(f"lab/tree/{folder}/{notebook.as_posix()}")


def _split_address(address: str, what: str, example: str) -> tuple[str, str]:
    """Split a web or SSH address into its web origin and its path."""
    address = re.sub(r"^[\w.-]+@([\w.-]+):", r"ssh://\1/", address.strip())
    parts = urlsplit(address if "://" in address else f"https://{address}")
    host = (parts.hostname or "").removeprefix("www.")
    on_the_web = parts.scheme in ("http", "https")
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", host):
        # The address is not repeated, since it may hold a password.
        raise ValueError(f"That is not the web address of {what}. Give one like {example}.")
    if host in ("github.com", "gitlab.com") or not on_the_web:
        return f"https://{host}", parts.path.strip("/")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", parts.path.strip("/")


def _find_refs(repository: str, *refs: str) -> list[str]:
    """Those of `refs` that a repository has; none if git cannot read it."""
    command = ["git", "ls-remote", repository, *refs]
    no_prompt = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    listed = subprocess.run(command, capture_output=True, text=True, env=no_prompt).stdout.split()
    return [ref for ref in refs if ref in listed]


def git_remote() -> str:
    """The address that this clone pulls from."""
    found = subprocess.run(["git", "ls-remote", "--get-url"], capture_output=True, text=True)
    address = found.stdout.strip()
    if found.returncode or Path(address).exists() or address.startswith("file:"):
        raise ValueError(
            "This folder has no git remote on the web. Publish your copy, or give its address: "
            f"bayesgrid links {EXAMPLE}"
        )
    return address


def link_sheet(
    repository: Repository, folder: Path, *, hub: str | None = None, site: str | None = None
) -> str:
    """Markdown with the Binder badge and the links to each lecture and homework in `folder`."""
    notebooks = course.find(folder, course.LECTURES, course.HOMEWORK)
    if not notebooks:
        raise ValueError(f"{folder} holds no lectures or homework to link to.")
    start = repository.binder_link(course.first_lecture(folder) or notebooks[0])
    lines = [f"[![Launch on Binder]({BINDER}/badge_logo.svg)]({start})"]
    if site := site or repository.pages_site:
        front = _front_page(site)
        lines += ["", f"On the course site, <{front}>:", ""]
        lines += [_list_item(name, front + course.live_address(name)) for name in notebooks]
    lines += ["", "On Binder:", ""]
    lines += [_list_item(name, repository.binder_link(name)) for name in notebooks]
    if hub:
        repository.require_branch()
        lines += ["", "On JupyterHub:", ""]
        lines += [_list_item(name, repository.hub_link(name, hub)) for name in notebooks]
    return "\n".join(lines)


def _front_page(site: str) -> str:
    """The address of a site's front page, from that of any of its pages."""
    origin, path = _split_address(site, "a course site", "https://OWNER.github.io/REPO")
    folder = re.sub(rf"/({course.LIVE_FOLDER}/lab(/.*)?|[^/]+\.html)$", "", f"/{path}")
    return f"{origin}{quote(unquote(folder)).rstrip('/')}/"


def _list_item(notebook: Path, link: str) -> str:
    label = re.sub(r"[\\`*_\[\]<>&$]", r"\\\g<0>", notebook.stem)
    return f"- [{label}]({link})"
