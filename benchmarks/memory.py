"""The memory that one student takes on a hub: a JupyterLab server and a kernel per lecture.

Each lecture is run in Chromium and left open, as students leave them. The figures are resident
memory, so libraries that processes share are counted once for each. The browser is not counted:
it is on the student's computer.
"""

from contextlib import ExitStack

import psutil

from bayesgrid.classroom import course
from tests.browser.lab import start_lab


def megabytes(process: psutil.Process) -> float:
    return process.memory_info().rss / 1e6


def main() -> None:
    folder = course.shipped_folder()
    print("| after Run All in | its kernel, MB | server, MB | all that is open so far, MB |")
    print("|---|--:|--:|--:|")
    with start_lab() as lab, ExitStack() as open_notebooks:
        (server,) = (each for each in psutil.Process().children() if "jupyterlab" in each.cmdline())
        for name in course.find(folder, course.LECTURES):
            notebook = open_notebooks.enter_context(lab.open(folder / name))
            notebook.run_all()
            kernel = psutil.Process(notebook.evaluate("__import__('os').getpid()"))
            total = sum(map(megabytes, [server, *server.children(recursive=True)]))
            figures = f"{megabytes(kernel):.0f} | {megabytes(server):.0f} | {total:,.0f}"
            print(f"| {name.stem} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
