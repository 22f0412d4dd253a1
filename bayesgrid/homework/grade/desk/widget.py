"""The desk in a notebook: it passes keys to a `Session`, and keeps the reports up to date."""

import sys
import threading
from importlib.resources import files
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from bayesgrid.homework.grade.desk.session import Session
from bayesgrid.homework.grade.desk.viewer import preview
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.marks.sheet import Entry
from bayesgrid.homework.grade.report.publish import Publisher

# The reports wait for this long a pause, so that the next answer never waits for them.
PAUSE_SECONDS = 0.5


class Desk(anywidget.AnyWidget):
    """Mark the answers in a folder that ``bayesgrid grade`` wrote.

    Parameters
    ----------
    folder : str or Path
        The folder that was given as ``--out``.
    hide_names : bool, optional
        Start with numbers in place of the students' names.
    """

    _esm = (files(__package__) / "desk.js").read_text(encoding="utf-8")
    _css = (files(__package__) / "desk.css").read_text(encoding="utf-8")
    view = traitlets.Dict().tag(sync=True)
    reports = traitlets.Dict().tag(sync=True)

    def __init__(self, folder: str | Path = ".", *, hide_names: bool = False) -> None:
        graded = Folder(Path(folder).expanduser().resolve())
        graded.require_graded()
        self._session = Session(graded, hide_names)
        self._publisher = Publisher(graded)
        self._timer = threading.Timer(0, self._publish)
        self._turn = 0
        # A shorter thread switch interval keeps the keys quick while the reports are written.
        sys.setswitchinterval(0.0005)
        super().__init__()
        self.on_msg(self._receive)
        self._show("")
        self._publish_soon()  # a kernel may have been killed between a mark and the reports

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        problem = ""
        try:
            if message["action"] == "open":
                return self._send_file(message["index"])
            self._act(message)
        except (ValueError, OSError) as error:
            is_saving = "mark" in message or message["action"] in ("keep", "version")
            problem = f"{'Not saved: ' * is_saving}{error}"
        # Only now, so that the reports cannot be written before a slow save has finished.
        if message["action"] in ("refresh", "keep", "version") or "mark" in message:
            self._publish_soon()
        self._show(problem)

    def _act(self, message: dict[str, Any]) -> None:
        session, action = self._session, message["action"]
        if message["showing"] != self.view["showing"]:
            raise ValueError("the desk had moved to another answer.")
        if action == "keep":
            return session.keep_and_advance()
        if action in ("save", "everyone"):
            return session.save_and_advance(message["mark"], message["comment"], action != "save")
        # What was typed is kept when the marker moves on without pressing Enter.
        if "mark" in message and Entry(message["mark"], message["comment"]) != session.entry():
            session.save(message["mark"], message["comment"])
        session.refresh()
        if action == "step":
            session.step(message["index"])
        elif action == "student":
            session.go_to_student(message["index"])
        elif action == "question":
            session.go_to_question(message["index"])
        elif action == "version":
            session.choose_version(message["index"])
        elif action == "hide":
            session.hidden, session.messages = not session.hidden, []

    def _show(self, problem: str) -> None:
        session = self._session
        self._turn += 1
        status = " ".join(filter(None, [problem, *session.messages]))
        extras = {"question": session.question, "status": status, "failed": bool(problem)}
        self.view = session.view() | extras | {"turn": self._turn}
        session.messages = []

    def _send_file(self, index: int) -> None:
        session = self._session
        path = session.folder.handed_in / session.all_files[index].path
        about = {"name": session.file_name(index), "showing": self.view["showing"], "index": index}
        self.send(about | preview(session.folder, path), [path.read_bytes()])

    def _publish_soon(self) -> None:
        self._timer.cancel()
        self.reports = {"text": "Updating the gradebook…", "failed": False}
        self._timer = threading.Timer(PAUSE_SECONDS, self._publish)
        self._timer.start()

    def _publish(self) -> None:
        try:
            results, _ = self._publisher.publish()
        except (ValueError, OSError) as error:
            text = f"The marks are saved, but the gradebook is out of date. {error}"
            self.reports = {"text": text, "failed": True}
            return
        self._session.messages += self._publisher.warnings
        if threading.current_thread() is self._timer:
            final = f"{sum(not result.waiting for result in results)} of {len(results)} final"
            self.reports = {"text": f"Gradebook and feedback up to date: {final}", "failed": False}
