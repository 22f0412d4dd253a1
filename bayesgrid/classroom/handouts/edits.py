"""The changes that turn a rendered notebook into a page that stands alone."""

import base64
import copy
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def name_headings(page: BeautifulSoup) -> None:
    """Give each heading the anchor that JupyterLab gives it."""
    for heading in page.find_all(HEADINGS):
        heading["id"] = heading.get_text().replace(" ", "-")


def point_links_at(page: BeautifulSoup, addresses: Mapping[str, str]) -> None:
    """Link to each file's new address. A file that has none is named, not linked."""
    for link in page.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            continue
        name = Path(unquote(address.path)).as_posix()
        if name in addresses:
            link["href"] = urlsplit(addresses[name])._replace(fragment=address.fragment).geturl()
            continue
        if name not in link.get_text():
            link.append(f" ({name})")
        link.unwrap()


def embed_pictures(page: BeautifulSoup, folder: Path) -> None:
    """Put local pictures inside the page. One on the web becomes its description."""
    for image in page.select("img[src]:not([src^='data:'])"):
        address = urlsplit(str(image["src"]))
        if address.netloc:
            image.replace_with(f"[{image.get('alt') or 'picture'}]")
            continue
        path = folder / unquote(address.path)
        kind = mimetypes.guess_type(path)[0] or ""
        if not kind.startswith("image/"):
            raise ValueError(f"{address.path} is shown as a picture, but is not one")
        image["src"] = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def let_tables_scroll(page: BeautifulSoup) -> None:
    """Put each table in a box that scrolls, so that a wide one does not widen the page."""
    for table in page.select("table:not(.output table)"):
        table.wrap(page.new_tag("div", attrs={"class": "scrolls"}))


def group_choices(page: BeautifulSoup) -> None:
    """Wrap each run of folded answers, so that a question's choices print on one page."""
    for details in page.select("details:not(details details)"):
        before = next((node for node in details.previous_siblings if str(node).strip()), None)
        if isinstance(before, Tag) and "choices" in before.get_attribute_list("class"):
            before.append(details)
        else:
            details.wrap(page.new_tag("div", attrs={"class": "choices"}))


def collect_answers(page: BeautifulSoup) -> list[dict[str, str]]:
    """Number the folded answers and return a copy of each, to print at the end of the handout.

    On paper nothing unfolds, and an answer printed under its question would spoil it.
    """
    answers = []
    for number, details in enumerate(page.select("details:not(details details)"), start=1):
        summary = (details.find("summary", recursive=False) or page.new_tag("summary")).extract()
        body = page.new_tag("div", attrs={"class": "answer"})
        body.extend(list(details.contents))
        printed = copy.copy(body)
        for inner in printed.find_all("details"):
            inner["open"] = ""
        heading = details.find_previous(HEADINGS)
        answers.append(
            {
                "heading": heading.decode_contents() if heading else "",
                "label": summary.decode_contents(),
                "body": printed.decode_contents(),
            }
        )
        # Their inline styles were for JupyterLab, and would overrule the page's own.
        details.attrs.pop("style", None)
        summary.attrs = {"data-note": str(number)}
        details.extend([summary, body])
    return answers
