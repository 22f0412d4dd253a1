"""What a student makes on the site: uploads and homework."""

import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import openpyxl
import pytest
from playwright.sync_api import expect

from bayesgrid.homework.release.master import load_master

COMMAND = Path(sys.executable).with_name("bayesgrid")
MASTERS = sorted(Path(__file__).parents[2].glob("notebooks/instructor/hw*.ipynb"))
ROWS = [["group", "successes", "trials"], ["Süd", 7, 10], ["Süd", 4, 13]]


def position(notebook, text):
    code = ((i, cell) for i, cell in enumerate(notebook.cells()) if cell["cell_type"] == "code")
    return next(index for index, cell in code if text in cell["source"])


def upload(notebook, *paths):
    with notebook.page.expect_file_chooser() as chooser:
        notebook.page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(paths)
    for path in paths:
        notebook.file(path.name).wait_for()


def test_a_class_uploads_its_sheet(site, student, tmp_path):
    # As Excel saves it on Windows, and as a workbook.
    sheet, workbook = tmp_path / "ours.csv", tmp_path / "ours.xlsx"
    sheet.write_text("\r\n".join(";".join(map(str, row)) for row in ROWS), encoding="utf-8-sig")
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(workbook)

    lab = student.open(site, "07-your-own-data.ipynb")
    lab.file("data").dblclick()
    lab.file("README.md").wait_for()
    upload(lab, sheet, workbook)
    index = position(lab, "source = ")
    settings = lab.cells()[index]["source"]
    for path in sheet, workbook:
        lab.type_over(index, f'{settings}\nsource, groups = "data/{path.name}", ["Süd"]')
        lab.run_all()
        assert lab.complaints() == []
        expect(lab.page.get_by_role("row", name="Süd 11 23", exact=True)).to_have_count(1)


@pytest.mark.parametrize("master", MASTERS, ids=lambda master: master.stem)
def test_homework_survives_a_closed_tab_then_downloads_and_grades(master, site, student, tmp_path):
    with ThreadPoolExecutor() as apart:  # Playwright's event loop has this thread.
        questions = apart.submit(load_master, master).result().questions
    points = {question.name: question.points for question in questions if question.key}
    cells = nbformat.read(master, as_version=4).cells
    solutions = {c.id: c.source for c in cells if c.cell_type == "code" and "BEGIN SOL" in c.source}
    homework = student.open(site, f"homework/{master.name}")
    for index, cell in enumerate(homework.cells()):
        if cell["id"] in solutions:
            lines = solutions[cell["id"]].splitlines()
            homework.type_over(index, "\n".join(line for line in lines if "SOLUTION" not in line))
        elif cell["id"] == "student-id":
            homework.type_over(index, 'student_id = "ada"')
    homework.run_all()
    assert homework.complaints() == []
    verdicts = homework.page.locator(".jp-OutputArea", has_text=": right.")
    expect(verdicts).to_have_count(len(points))
    homework.wait_for_autosave()
    homework.page.close()

    reopened = student.open(site, f"homework/{master.name}")
    with reopened.page.expect_download() as download:
        reopened.menu("File", "Download")
    download.value.save_as(tmp_path / "handed-in/ada.ipynb")
    for options in [], ["--run"]:
        out = tmp_path / f"graded{len(options)}"
        grade = [COMMAND, "grade", master, tmp_path / "handed-in", "--out", out, *options]
        subprocess.run(grade, check=True)
        with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        assert points and {name: float(row[name]) for name in points} == points
