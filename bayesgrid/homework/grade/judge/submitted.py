"""Find the released cells in a submission, and the question that each added cell belongs to."""

import ast
import re
from collections import Counter, defaultdict
from functools import cached_property, lru_cache

from nbformat import NotebookNode

from bayesgrid.homework.check.record import code_digest
from bayesgrid.homework.notebooks import CHECK_LINE, grading_metadata, is_setup, positions
from bayesgrid.homework.release.assignment import Assignment, Question


class SubmittedCells:
    """A submission's cells. Retyped ones get back the ids of the released cells that they match."""

    def __init__(self, assignment: Assignment, cells: list[NotebookNode]) -> None:
        self.assignment, self.cells = assignment, cells
        self._released_ids = {cell["id"] for cell in assignment.cells}
        self._released_sources = {cell["source"] for cell in assignment.cells}
        self._restore_ids()
        self._copies = defaultdict(list)
        names = {grading_metadata(cell).get("grade_id"): cell["id"] for cell in assignment.cells}
        for cell in cells:  # a copied cell has a new id, but the same grade_id
            name = grading_metadata(cell).get("grade_id")
            for released_id in {cell.get("id"), name and names.get(name)}:
                self._copies[released_id].append(cell)
        self._added: dict[str, list[NotebookNode]] = {q.name: [] for q in assignment.questions}
        ends = {question.cell.id: question.name for question in assignment.questions}
        owners, owner = {}, None
        for released in reversed(assignment.cells):  # a cell goes with the next check or answer
            owner = owners[released.id] = ends.get(released.id, owner)
        owner = None
        for cell in cells:
            if cell.get("id") in owners:
                owner = owners[cell.id]
            elif owner and self.is_added(cell):
                self._added[owner].append(cell)

    def copies(self, released: NotebookNode) -> list[NotebookNode]:
        """A released cell and any copies of it."""
        return list(self._copies[released["id"]])

    def find(self, released: NotebookNode) -> list[NotebookNode]:
        """The released cell itself if the submission still has it, and otherwise its copies."""
        copies = self.copies(released)
        return [cell for cell in copies if cell.get("id") == released["id"]] or copies

    def is_added(self, cell: NotebookNode) -> bool:
        """Whether a cell neither came with the assignment nor is a copy of one that did."""
        is_released = cell.get("id") in self._released_ids or cell.source in self._released_sources
        return not (is_released or cell.metadata.get("nbgrader"))

    def added(self, question: Question) -> list[NotebookNode]:
        """The cells that the student added between this question's text and the next one's."""
        return self._added[question.name]

    def answer_cells(self, question: Question) -> list[NotebookNode]:
        return [cell for released in question.work for cell in self.find(released)]

    def in_order(self, wanted: list[NotebookNode]) -> list[NotebookNode]:
        return [self.cells[index] for index in positions(self.cells, wanted)]

    @cached_property
    def given(self) -> list[NotebookNode]:
        """The released code that students are not to change: the imports and the data."""
        return [
            cell
            for cell in self.assignment.cells
            if cell.cell_type == "code"
            and (role := grading_metadata(cell)).get("locked")
            and not role.get("grade")
            and not is_setup(cell)
        ]

    def edited(self, released: NotebookNode) -> list[NotebookNode]:
        """The student's versions of a released cell whose code is not the released code."""
        changed = [cell for cell in self.copies(released) if cell.source != released.source]
        return [c for c in changed if code_digest(c.source) != code_digest(released.source)]

    def edited_beyond_imports(self, released: NotebookNode) -> list[NotebookNode]:
        """Those of them that differ in more than their imports, which change no key."""
        code = _without_imports(released.source)
        return [cell for cell in self.edited(released) if _without_imports(cell.source) != code]

    def given_as_released(self) -> str:
        """This copy's given code if only its imports differ from the master's; else nothing."""
        master = {cell.id: cell.source for cell in self.assignment.given}
        others = {cell.id for cell in self.assignment.cells} - set(master)
        sources = [
            cell.source.partition(f"\n{self.assignment.variable}.unseal(")[0]
            for cell in self.cells
            if cell.cell_type == "code" and cell.get("id") not in others
            if cell.get("id") in master or cell.metadata.get("editable") is False
        ]
        own = "\n".join(sources)
        is_alike = _without_imports(own) == _without_imports("\n".join(master.values()))
        return own if is_alike else ""

    def _restore_ids(self) -> None:
        """Match a cell to a missing one by its grade_id, its text, or the question it checks."""
        released, ids = self.assignment.cells, self._released_ids
        unknown = [cell for cell in self.cells if cell.get("id") not in ids]
        if not unknown:
            return
        by_name = {grading_metadata(cell).get("grade_id"): cell.id for cell in released}
        uses = Counter(cell.source.strip() for cell in released)
        by_source = {c.source.strip(): c.id for c in released if uses[c.source.strip()] == 1}
        checks = {q.name: q.cell.id for q in self.assignment.questions if q.key}
        absent = ids - {cell.get("id") for cell in self.cells}
        for cell in unknown:
            name = grading_metadata(cell).get("grade_id")
            check = CHECK_LINE.search(cell.source) if cell.cell_type == "code" else None
            match = by_name.get(name) if name else by_source.get(cell.source.strip())
            match = self.assignment.setup.id if is_setup(cell) else match
            if (match := match or (check and checks.get(check[1]))) in absent:
                cell.id = match


@lru_cache(maxsize=256)
def _without_imports(source: str) -> str:
    """Code in a form that ignores its imports, %matplotlib, comments and layout."""
    code = re.sub(r"^%matplotlib\b.*", "", source, flags=re.M)
    try:
        statements = ast.parse(
            re.sub(r"^[%!].*", lambda line: repr(line[0]), code, flags=re.M)
        ).body
    except SyntaxError:
        return code_digest(source)
    return "".join(
        ast.dump(s) for s in statements if not isinstance(s, ast.Import | ast.ImportFrom)
    )
