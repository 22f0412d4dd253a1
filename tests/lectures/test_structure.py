"""Every lecture that the kit ships has the same parts."""

import re
from collections import Counter

import pytest

import bayesgrid as bg
from tests.lectures.lecture_files import (
    FOLD,
    PATHS,
    ROOT,
    minutes_in_class,
    number_of,
    read,
    sources,
    tagged,
)

EVERY_LECTURE = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


@pytest.fixture
def cells(path):
    return read(path.stem)


def right_choices(cell):
    bodies = [body.strip() for _, body in FOLD.findall(cell.source)]
    return [index for index, body in enumerate(bodies) if body.startswith("**Right.**")]


def following(path):
    """The next lecture. 00a and 00b are optional, so 00 leads to 01. The last leads to 00."""
    later = PATHS[PATHS.index(path) + 1 :]
    if number_of(path).isdigit():
        later = [each for each in later if number_of(each).isdigit()]
    return [*later, PATHS[0]][0]


@EVERY_LECTURE
def test_it_opens_with_a_question_three_objectives_and_its_length(path, cells):
    opening = cells[0].source
    assert opening.startswith(f"# {number_of(path).removeprefix('0')}. ")
    assert re.search(r"^\*\*.+\?\*\*$", opening, re.MULTILINE)
    assert re.findall(r"^(\d)\. ", opening, re.MULTILINE) == ["1", "2", "3"]
    assert 5 <= minutes_in_class(cells) <= (50 if number_of(path) == "10" else 25)


@EVERY_LECTURE
def test_its_only_set_up_is_the_imports(cells):
    first, *rest = sources(cells, "code")
    assert all(line.startswith(("import ", "from ")) for line in first.splitlines() if line)
    assert not any(re.search(r"^\s*(import |from |[%!])", code, re.MULTILINE) for code in rest)


@EVERY_LECTURE
def test_code_cells_are_short_and_prose_is_most_of_the_page(cells):
    code = sources(cells, "code")
    assert [cell for cell in code if sum(map(bool, cell.splitlines())) > 10] == []
    prose = re.sub(r"<[^<>\n]+>", "", "".join(sources(cells, "markdown")))
    assert len(prose) > 1.5 * len("".join(code))


@EVERY_LECTURE
def test_two_predictions_explain_every_choice_and_give_nothing_away(cells):
    predictions = tagged(cells, "predict")
    assert len(predictions) >= 2
    for cell in predictions:
        labels, bodies = zip(*FOLD.findall(cell.source), strict=True)
        assert len(set(bodies)) == len(bodies) >= 3
        assert len(right_choices(cell)) == 1
        assert sum(body.strip().startswith("**Not quite.**") for body in bodies) == len(bodies) - 1
        assert all(len(body.split()) > 12 for body in bodies)
        assert not re.search(r"\b(right|wrong|correct)\b", " ".join(labels), re.IGNORECASE)
        assert len(set(re.findall(r"<details[^>]*>", cell.source))) == 1
        # The question has a slide to itself.
        after = cells[cells.index(cell) + 1]
        assert cell.metadata.slideshow == after.metadata.slideshow == {"slide_type": "slide"}


def test_neither_position_nor_length_betrays_the_right_choice():
    predictions = [cell for path in PATHS for cell in tagged(read(path.stem), "predict")]
    positions, longest = Counter(), 0
    for cell in predictions:
        lengths = [len(label) for label, _ in FOLD.findall(cell.source)]
        (right,) = right_choices(cell)
        positions[right] += 1
        longest += lengths[right] == max(lengths)
    assert max(*positions.values(), longest) < len(predictions) / 2


@EVERY_LECTURE
def test_it_ends_with_a_recap_links_and_exercises_with_folded_answers(path, cells):
    recap, exercises = (cell.source for cell in cells[-2:])
    assert recap.startswith("## Recap")
    assert f"]({following(path).name})" in recap
    assert re.search(r"\]\(homework/hw\d\.ipynb\)", recap)
    assert exercises.startswith("## Exercises")
    questions = re.findall(r"^\*\*\d\.\*\*", exercises, re.MULTILINE)
    assert len(questions) == len(FOLD.findall(exercises)) >= 2


@EVERY_LECTURE
def test_it_is_ready_to_present(cells):
    kinds = {cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells}
    assert kinds == {"slide", "skip", None}  # jupyterlab-slideshow hides a cell marked "-"
    # A cell that a student adds joins the slide above it, which must not be the recap.
    assert cells[-1].metadata.slideshow == {"slide_type": "slide"}


@EVERY_LECTURE
def test_cells_with_folded_answers_are_read_only(cells):
    """A double click would otherwise open the source, with every answer in it."""
    assert all(cell.metadata.get("editable") is False for cell in cells if FOLD.search(cell.source))


def test_the_start_page_links_to_every_lecture():
    prose = "".join(sources(read("00"), "markdown"))
    assert [path.name for path in PATHS[1:] if f"]({path.name})" not in prose] == []


def test_each_explorer_appears_between_things_to_try_and_their_explanations():
    found = []
    for cells in (read(path.stem) for path in PATHS):
        for before, cell, after in zip(cells, cells[1:], cells[2:], strict=False):
            if call := re.match(r"bg\.explore\.(\w+)\(", cell.source):
                found.append(call[1])
                tasks = re.findall(r"^\d\. ", before.source, re.MULTILINE)
                assert len(tasks) == len(FOLD.findall(after.source)) >= 2
    assert set(found) == {name for name in bg.explore.__all__ if name.islower()}


def test_the_instructors_plan_agrees_with_the_notebooks_and_fills_two_classes():
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    slots = re.findall(r"^\| (\d+)–(\d+) \| \[.*?\]\(\.\./notebooks/(\w+)-", guide, re.MULTILINE)
    assert sorted(number for _, _, number in slots) == [number_of(path) for path in PATHS]
    for start, end, number in slots:
        assert int(end) - int(start) == minutes_in_class(read(number))
    ends = [end for _, end, number in slots if number.isdigit() and int(number) <= 6]
    assert ends.count("50") == 2
