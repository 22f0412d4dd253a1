"""Write a course or update it, and say what was done."""

import shutil
import subprocess
from difflib import unified_diff
from pathlib import Path

from packaging.version import Version

from bayesgrid.classroom.own import edition, wheel
from bayesgrid.classroom.own.plan import Action, File, locate, plan
from bayesgrid.classroom.own.record import MASTERS_RECORD, Record
from bayesgrid.common.files import write_whole
from bayesgrid.common.own_course import LATER, RECORD, OwnCourse

LISTED = (Action.LIST, Action.LIST_DELETED)
INSTALL = "python -m pip install -r requirements.txt"
UNINSTALL = "python -m pip uninstall --yes bayesgrid"
NO_MASTERS = (
    "This install of the kit has no masters. They are in notebooks/instructor/ of the kit's "
    "repository:\nrun this command from a clone of it, and it puts them in private/."
)


class Update:
    """A course's records, and what this kit would do with each file."""

    def __init__(self, folder: Path) -> None:
        self.own = OwnCourse(folder.expanduser())
        self.version = wheel.kit_version()
        self.public = Record.read(self.own.root / RECORD)
        self.private = Record.read(self.own.root / MASTERS_RECORD)
        newest = max(self.public.kit, self.private.kit, key=Version)
        if Version(newest) > Version(self.version):
            raise ValueError(
                f"{folder} has bayesgrid {newest}, and this is the older {self.version}. "
                f"To install the course's own, run there: {INSTALL}"
            )
        self.masters = edition.masters()
        given = self.public.files | self.private.files
        self.files = locate(self.own, edition.public_files() | self.masters, given)
        self.actions = plan(self.files, self.own)

    def having(self, *actions: Action) -> list[File]:
        return [file for file in self.files if self.actions[file.name] in actions]

    def label(self, file: File) -> str:
        return file.path.relative_to(self.own.root).as_posix()

    def named(self, names: list[str]) -> list[File]:
        """The files meant by paths as they are listed, or by file names alone."""
        found = []
        for name in map(Path, names):
            exact = [
                file for file in self.files if name.as_posix() in (file.name, self.label(file))
            ]
            matches = exact or [file for file in self.files if str(name) in _short_names(file)]
            if not matches:
                raise ValueError(f"The kit has no file called {name} for a course.")
            found += matches
        return found

    def restore(self, file: File) -> None:
        if file.is_edited:
            raise ValueError(f"{file.path} holds your edits. Move it elsewhere first.")
        self.actions[file.name] = Action.UPDATE if file.path.exists() else Action.ADD

    def apply(self) -> None:
        """Write the records last, so that the next run can finish an interrupted one."""
        for file in self.having(Action.ADD, Action.UPDATE):
            write_whole(file.path, file.content)
        for file in self.having(Action.ADD, Action.UPDATE, Action.NOTE):
            record = self.private if file.name in self.masters else self.public
            record.files[file.name] = file.offered
        for record in [self.public, self.private] if self.masters else [self.public]:
            record.kit = self.version
            record.write()


def _short_names(file: File) -> tuple[str, str]:
    return file.path.name, file.path.stem


def write_course(folder: Path, *, keep: list[str] | None, restore: list[str]) -> str:
    """Start a course in `folder` or update the one there, and return a report.

    The corrections of the files in `keep`, or all if it is empty, are no longer listed. The files
    in `restore` are given again.
    """
    update = Update(folder)
    root, is_new = update.own.root, not update.public.files
    if not update.public.path.exists():
        _require_unused(root)
    for file in update.named(restore):
        update.restore(file)
    if keep is not None:
        for file in update.named(keep) or update.files:
            if update.actions[file.name] in LISTED:
                update.actions[file.name] = Action.NOTE
    if is_new:
        _start(update)
    # So that private/ is ignored whatever becomes of the course's own .gitignore.
    if not (ignore := update.own.private / ".gitignore").exists():
        write_whole(ignore, "*\n")
    kit_is_new, version_before = wheel.write_kit(root / "kit"), update.public.kit
    update.apply()
    parts = [_first_report(update)] if is_new else _changes(update)
    if kit_is_new and not is_new:
        parts.append(_how_to_install(update.version, version_before))
    parts = parts or [f"The course is up to date with bayesgrid {update.version}."]
    if not update.masters and (kit_is_new or not update.private.files):
        parts.append(NO_MASTERS)
    return "\n\n".join(parts)


def _require_unused(root: Path) -> None:
    if outer := OwnCourse.around(root):
        raise ValueError(f"{root} is inside a course. To update that one, give {outer.root}")
    if root.is_file() or any(root.glob("[!.]*")):
        raise ValueError(
            f"{root} is not empty, and is no course: it has no {RECORD}. Name a new folder."
        )


def _start(update: Update) -> None:
    update.public.write()  # Marks the folder as a course before anything else is in it.
    write_whole(update.own.notebooks / LATER / ".gitkeep", "")
    if shutil.which("git") and not (update.own.root / ".git").exists():
        command = ["git", "-c", "init.defaultBranch=main", "init", "--quiet"]
        subprocess.run(command, cwd=update.own.root, capture_output=True)


def _first_report(update: Update) -> str:
    root = update.own.root
    return (
        f"Wrote a course with bayesgrid {update.version} to {root}. Next, read {root / 'README.md'}"
    )


def _changes(update: Update) -> list[str]:
    headings = {
        Action.UPDATE: "Updated:",
        Action.ADD: "Added:",
        Action.LIST: "Left as you have them, and so missing a correction:",
        Action.LIST_DELETED: "Corrected in the kit, but deleted or renamed here:",
    }
    parts = [
        "\n  ".join([heading, *map(update.label, files)])
        for action, heading in headings.items()
        if (files := update.having(action))
    ]
    if update.having(*LISTED):
        command = f"bayesgrid course {_quoted(update.own.root)}"
        parts.append(
            f"To see the corrections:  {command} --diff [FILE ...]\n"
            f"To stop listing them:    {command} --keep [FILE ...]"
        )
    return parts


def _how_to_install(version: str, version_before: str) -> str:
    # pip skips a wheel whose version is already installed, even if its contents differ.
    commands = [UNINSTALL, INSTALL] if version == version_before else [INSTALL]
    heading = f"The course now has bayesgrid {version}. In its folder and its environment, run:"
    return "\n  ".join([heading, *commands, "bayesgrid check"])


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def show_corrections(folder: Path, names: list[str]) -> str:
    """The kit's changes that the course lacks, as a diff. The instructor's edits are not in it."""
    update = Update(folder)
    if not update.public.path.exists():
        raise ValueError(f"{folder} is no course: it has no {RECORD}.")
    lines: list[str] = []
    for file in update.named(names) or update.files:
        if update.actions[file.name] in LISTED:
            before, after = file.given_text.splitlines(), file.offered.text.splitlines()
            labels = f"{update.label(file)}, as it was given", f"in bayesgrid {update.version}"
            lines += unified_diff(before, after, *labels, n=2, lineterm="")
    report = "\n".join(lines) or "The course is missing no correction."
    return report if update.masters else f"{report}\n\n{NO_MASTERS}"
