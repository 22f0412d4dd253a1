"""Work through a students' copy in this process, which is far quicker than starting a kernel."""

from tests.homework.helpers import cell


def sit(notebook, capsys):
    """Run a notebook's code. Return what each check said, and the variables."""
    names, said = {}, {}
    for each in notebook.cells:
        if each.cell_type == "code":
            exec(each.source, names)
            said[each.id] = capsys.readouterr().out
    return {k.removesuffix("-check"): v for k, v in said.items() if k.endswith("-check")}, names


def with_id(notebook, student):
    cell(notebook, "student-id").source = f"student_id = {student!r}"
    return notebook
