"""Reduce a student's cells to text and pictures, so that nothing in them can run in a page."""

import base64
import hashlib
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from PIL import Image, ImageOps

from bayesgrid.common.files import write_whole
from bayesgrid.homework.grade.results import Part

MAX_TEXT = 20_000
MAX_OUTPUT = 3_000
MAX_PARTS = 40
MAX_PICTURE_BYTES = 300_000
MAX_PICTURE_SIDE = 1_600
PICTURE_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
    "svg": "image/svg+xml",
}
CUT_OFF = "(Cut off here: the notebook has the rest.)"
# Colab pastes a picture into the text itself.
_PASTED = re.compile(r"data:(image/[\w+]+);base64,([\w+/=]+)")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def parts_of(cells: list[NotebookNode], pictures: Path) -> tuple[Part, ...]:
    """Each cell's source, pictures and outputs. The pictures are saved in the given folder."""
    parts = list(dict.fromkeys(part for cell in cells for part in _cell_parts(cell, pictures)))
    return (*parts[:MAX_PARTS], *[Part("output", CUT_OFF)] * (len(parts) > MAX_PARTS))


def shortened(text: str, limit: int = MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n\n{CUT_OFF}"


def _cell_parts(cell: NotebookNode, pictures: Path) -> Iterator[Part]:
    is_code = cell.cell_type == "code"
    if text := (cell.source if is_code else _PASTED.sub("pasted", cell.source)).strip():
        yield Part("code" if is_code else "markdown", shortened(text))
    pasted = [] if is_code else [{kind: data} for kind, data in _PASTED.findall(cell.source)]
    for bundle in [*pasted, *(cell.get("attachments") or {}).values()]:
        yield _picture(bundle, pictures) or Part("output", "(An attachment: see the notebook.)")
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if picture := _picture(data, pictures):
            yield picture
        elif text := data.get("text/markdown") or data.get("text/latex"):
            yield Part("markdown", shortened(str(text), MAX_OUTPUT))
        elif output.get("output_type") == "error":
            yield Part("output", shortened(f"{output.get('ename')}: {output.get('evalue')}", 300))
        elif text := str(output.get("text") or data.get("text/plain") or "").rstrip():
            yield Part("output", shortened(_COLOUR_CODE.sub("", text), MAX_OUTPUT))


def _picture(bundle: Mapping[str, Any], pictures: Path) -> Part | None:
    for suffix, kind in PICTURE_TYPES.items():
        if isinstance(data := bundle.get(kind), str):
            with suppress(ValueError):  # damaged, or not a picture
                content = data.encode() if "<" in data else base64.b64decode(data)
                is_large = len(content) > MAX_PICTURE_BYTES and suffix != "svg"
                name = f"{hashlib.sha256(content).hexdigest()[:16]}.{'jpg' if is_large else suffix}"
                if not (pictures / name).exists():
                    write_whole(pictures / name, _smaller(content) if is_large else content)
                return Part("picture", name)
    return None


def _smaller(content: bytes) -> bytes:
    """Shrink a photo, so that it is legible and a page with 300 of them still opens."""
    stream = io.BytesIO()
    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
            image.thumbnail((MAX_PICTURE_SIDE, MAX_PICTURE_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
        white = Image.new("RGBA", upright.size, "white")
        Image.alpha_composite(white, upright).convert("RGB").save(stream, "JPEG", quality=80)
    except (OSError, Image.DecompressionBombError):
        raise ValueError("not a picture") from None
    return stream.getvalue()
