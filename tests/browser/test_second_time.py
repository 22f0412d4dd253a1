"""JupyterLab as an instructor finds it after a rehearsal, and where Run All leaves a reader."""

from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.browser.rehearsal import leave_slides_on_and_return, rehearse_then_teach, write_talks

PROSE = [new_markdown_cell(f"## Part {number}\n\n" + "Words. " * 300) for number in range(12)]
TALL_OUTPUT = "print('line\\n' * 30)"


def test_a_class_runs_from_lecture_to_lecture_after_the_check(lab, tmp_path):
    with lab.open(write_talks(tmp_path)) as lecture:
        rehearse_then_teach(lecture)


def test_slides_that_were_left_on_are_off_the_next_time(lab, tmp_path):
    with lab.open(write_talks(tmp_path)) as lecture:
        leave_slides_on_and_return(lecture)


def test_run_all_keeps_the_reader_s_place_or_goes_to_the_error_that_stopped_it(lab):
    expected = new_code_cell("int('x')", metadata={"tags": ["raises-exception"]})
    refusal = "if 'refuse' in dir():\n    raise ValueError('No ' + 'sheet')"
    cells = [PROSE[0], TALL_OUTPUT, *PROSE[1:8], refusal, *PROSE[8:], expected]
    with lab.open(lab.write(*cells)) as notebook:
        for part in 0, 4:
            heading = notebook.page.get_by_role("heading", name=f"Part {part}")
            heading.evaluate("node => node.scrollIntoView({block: 'center'})")
            notebook.run_all()
            expect(heading).to_be_in_viewport()
        notebook.evaluate("globals().update(refuse=True)")
        notebook.run_all()
        expect(notebook.page.get_by_text("No sheet")).to_be_in_viewport(ratio=0.95)
