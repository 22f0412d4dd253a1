"""Tell each cell's role and points from what is typed in it, and note them as nbgrader does."""

import re

from nbformat import NotebookNode, from_dict

from bayesgrid.homework.check.record import code_digest
from bayesgrid.homework.notebooks import grading_metadata
from bayesgrid.homework.release.redact import regions, text_of
from bayesgrid.homework.release.variables import assigned, needed

HEADING = re.compile(r"^#{1,6} +(.+)$", re.M)
# In italics or in a heading, so that "a grid (101 points)" is not taken for a question's points.
_POINTS = re.compile(
    r"(?:[*_]|^#+ .*?)[(\[] *(\d*[.,]?\d+) *(?:point|pt|mark)s?\b[^)\]\n]*[)\]]", re.I | re.M
)
_NUMBERED = re.compile(r"(?:question|problem|exercise|q)? *(\d+(?:\.\d+)?[a-z]?)(?:[.:) ]|$)", re.I)
_CHECK = re.compile(r"""\.check\(\s*(?:question *= *)?(?:["'](.+?)["'])?""")


def annotate(cells: list[NotebookNode]) -> None:
    """Give nbgrader's metadata to each cell that needs it. Metadata already there stands."""
    has_metadata = any(map(grading_metadata, cells))
    prose = ""
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "markdown":
            prose += "\n\n" + text_of(cell.source, "")
        role = grading_metadata(cell)
        if not role and (role := _typed_role(cells, number, lock=not has_metadata)):
            if role["grade"]:
                role["points"] = _points(prose, number)
            name = role["grade_id"] or _written_name(prose, number)
            role["grade_id"] = re.sub(r"[^\w-]+", "-", name, flags=re.A)
            cell.metadata.nbgrader = from_dict(role)
        if role.get("grade") or role.get("task"):
            prose = ""
    if not has_metadata and (left := _POINTS.search(prose)):
        raise ValueError(_unclaimed(prose, left))


def _typed_role(cells: list[NotebookNode], number: int, lock: bool) -> dict:
    cell = cells[number - 1]
    kinds = {kind for kind, _ in regions(cell.source)}
    is_code, solution = cell.cell_type == "code", "SOLUTION" in kinds

    def role(name: str, grade: bool) -> dict:
        flags = {"grade": grade, "solution": solution, "locked": not solution, "task": False}
        return {"schema_version": 3, "grade_id": name, **flags}

    if is_code and "HIDDEN TESTS" in kinds:
        _require_own_variables(cells, number)
        if check := _CHECK.search(text_of(cell.source, "")):
            if solution:
                raise ValueError(f"Cell {number} holds a solution and its check. Split it in two.")
            return role(check[1] or cell.id, True)
    if solution:
        return role(cell.id, False) if is_code and "MARK SCHEME" not in kinds else role("", True)
    is_given = is_code and code_digest(cell.source) != code_digest("")
    return role(cell.id, False) if is_given and lock else {}


def _require_own_variables(cells: list[NotebookNode], number: int) -> None:
    """A key must not replace a variable that a later cell expects from an earlier one."""
    code = [cell.source if cell.cell_type == "code" else "" for cell in cells]
    own = set(assigned(text_of(code[number - 1], "HIDDEN TESTS")))
    if own and (shared := own & needed(code[number:])):
        earlier = {name for source in code[: number - 1] for name in assigned(source)}
        if clash := shared & earlier:
            raise ValueError(
                f"The hidden tests of cell {number} replace {min(clash)}, which an earlier cell "
                "sets and a later one uses. Give it another name here."
            )


def _points(prose: str, number: int) -> float:
    found = list(_POINTS.finditer(prose))
    if not found:
        raise ValueError(
            f"Cell {number} ends a question that has no points. Type them in the question's "
            "text, in italics: *(2 points)*"
        )
    if found[1:]:
        raise ValueError(_unclaimed(prose, found[0]))
    points = float(found[0][1].replace(",", "."))
    return int(points) if points.is_integer() else points


def _unclaimed(prose: str, points: re.Match[str]) -> str:
    line = prose[: points.end()].splitlines()[-1][-80:]
    return (
        f"The points in “{line}” would never be graded. Before the next points, a question needs "
        "a check with hidden tests, a solution block in Markdown, or one with a mark scheme."
    )


def _written_name(prose: str, number: int) -> str:
    """The name q9 under the heading "9. Why?", or else the first words of the heading."""
    headings = HEADING.findall(prose)
    if not headings:
        raise ValueError(f"The question answered in cell {number} needs a heading, to name it.")
    if numbered := _NUMBERED.match(headings[-1]):
        return f"q{numbered[1]}"
    words = re.findall(r"[a-z0-9]+", headings[-1].split("(")[0].lower())
    return "-".join(words[:4]) or f"cell-{number}"
