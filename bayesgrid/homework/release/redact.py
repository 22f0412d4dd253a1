"""Take nbgrader's solution, hidden-test and mark-scheme regions out of a master's cells."""

import ast
import difflib
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import partial

from nbformat import NotebookNode, from_dict

from bayesgrid.homework.notebooks import grading_metadata

TEXT_STUB = "YOUR ANSWER HERE"
_KINDS = "SOLUTION|HIDDEN TESTS|MARK SCHEME"
# A marker in capitals counts anywhere in a line, as in nbgrader; alone on its line, in any case.
MARKER = re.compile(rf"(BEGIN|END) ({_KINDS})|(?i:^\W*(BEGIN|END)\s+({_KINDS})\W*$)")
_MARKERS = [f"{edge} {kind}" for edge in ("BEGIN", "END") for kind in f"{_KINDS}|DATA".split("|")]


def regions(source: str) -> Iterator[tuple[str, list[str]]]:
    """Split a cell into stretches of lines, each with its innermost marker's kind, or ""."""
    open_kinds: list[str] = []
    lines: list[str] = []
    for line in source.split("\n"):
        if not (marker := MARKER.search(line)):
            lines.append(line)
            continue
        edge, kind = (word.upper() for word in marker.groups() if word)
        yield (open_kinds[-1] if open_kinds else ""), lines
        lines = []
        if edge == "BEGIN":
            open_kinds.append(kind)
        elif not open_kinds or open_kinds.pop() != kind:
            raise ValueError(f"END {kind} has no BEGIN {kind} to match")
    if open_kinds:
        raise ValueError(f"BEGIN {open_kinds[-1]} has no END {open_kinds[-1]}")
    yield "", lines


def text_of(source: str, *kinds: str) -> str:
    """The text in the given kinds of region; "" is the kind of what lies outside them all."""
    wanted = (lines for kind, lines in regions(source) if kind in kinds)
    return "\n".join(line for lines in wanted for line in lines).strip()


def require_no_stray_marker(public: str, number: int) -> None:
    """Refuse a line that is nearly a marker, since what it was meant to hide would be shown."""
    for line in public.splitlines():
        words = " ".join(re.findall("[A-Za-z]+", line))
        is_likely = words.isupper() or words.lower().startswith(("begin", "end"))
        if is_likely and line.lstrip().startswith(("#", "=")):
            for marker in difflib.get_close_matches(words.upper(), _MARKERS, 1, 0.8):
                raise ValueError(
                    f"In cell {number}, “{line.strip()}” looks like {marker}, but hides nothing. "
                    "Check its spelling, and that BEGIN and END are both in this cell."
                )


def redact(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells as students get them, without outputs."""
    given = (_public_source(cell, lambda _: "") for cell in cells if cell.cell_type == "code")
    used = set(re.findall(r"(?<![\w.])\w+", re.sub("#.*", "", "\n".join(given))))
    asked: set[str] = set()  # the names in backticks in the question's text
    copies = []
    for cell in cells:
        copy = from_dict(cell)
        if cell.cell_type == "code":
            copy.source = _public_source(cell, partial(_code_stub, used=used | asked))
            copy.outputs, copy.execution_count = [], None
        else:
            copy.source = _public_source(cell, lambda _: TEXT_STUB)
            asked.update(re.findall(r"`(\w+)`", copy.source))
        attached = copy.pop("attachments", {})
        if shown := {k: v for k, v in attached.items() if f"attachment:{k}" in copy.source}:
            copy.attachments = shown
        copy.metadata.pop("execution", None)
        role = grading_metadata(cell)
        if any(role.get(flag) for flag in ("solution", "grade", "locked")):
            copy.metadata.update(deletable=False, editable=bool(role.get("solution")))
        if role.get("grade"):
            asked = set()
        copies.append(copy)
    return copies


def _public_source(cell: NotebookNode, stub: Callable[[str], str]) -> str:
    parts = list(regions(cell.source))
    if grading_metadata(cell).get("solution") and all(kind != "SOLUTION" for kind, _ in parts):
        return stub(text_of(cell.source, ""))  # as in nbgrader, the whole cell is the solution
    public: list[str] = []
    stubbed = False
    for kind, lines in parts:
        if not kind:
            public += lines
            stubbed = False
        elif kind == "SOLUTION" and not stubbed:
            public.append(stub("\n".join(lines)))
            stubbed = True
    return "\n".join(public).strip("\n")


def _code_stub(solution: str, used: set[str]) -> str:
    """Give ``...`` to each name that is asked for or that the given code needs."""
    indent = next((m[1] for m in re.finditer(r"^([ \t]*)[^\s#]", solution, re.M)), "")
    try:
        tree = ast.parse(textwrap.dedent(solution))
    except SyntaxError:  # it is IPython syntax, or only part of a statement
        tree = ast.parse("")
    lines = list(dict.fromkeys(_placeholders(tree, used)))
    if "return ..." in lines:
        lines = ["return ..."]
    if indent and not lines:
        lines = ["..."]
    return textwrap.indent("\n".join(["# YOUR CODE HERE", *lines]), indent)


def _placeholders(node: ast.AST, used: set[str]) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield "return ..."
        elif isinstance(child, ast.FunctionDef):
            if child.name in used:
                yield f"def {child.name}({ast.unparse(child.args)}):\n    return ..."
        elif isinstance(child, ast.Name):
            if isinstance(child.ctx, ast.Store) and child.id in used:
                yield f"{child.id} = ..."
        elif not isinstance(child, ast.comprehension):
            yield from _placeholders(child, used)
