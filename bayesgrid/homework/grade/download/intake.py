"""Add a download to the class, and keep a copy of each student's files."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from bayesgrid.common.files import write_whole
from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.download.files import File, unzip
from bayesgrid.homework.grade.download.submissions import Submission, plain_name
from bayesgrid.homework.grade.folder import Folder, safe_name
from bayesgrid.homework.grade.results import KeptFile, Origin, Result

MAX_FILES_EACH = 100
MAX_BYTES_EACH = 200_000_000
_APART = "Kept apart from"
# Blackboard adds a receipt to each attempt. It holds work only if the student typed some.
_EMPTY_RECEIPT = re.compile(rb"There is no student submission text.*There are no student c", re.S)

# Each file with its content.
Contents = list[tuple[KeptFile, bytes]]


class Intake:
    """The class so far, by name in lower case. `changes` lists students by what is new for them."""

    def __init__(self, folder: Folder, results: list[Result]) -> None:
        self.folder = folder
        self.results = {result.student.casefold(): result for result in results}
        self.in_download: set[str] = set()
        self.changes: dict[str, list[str]] = defaultdict(list)
        self._by_id = {(r.origin.system, r.origin.id): r.student for r in results if r.origin.id}
        # Results read from a folder of bayesgrid 0.1 have no files.
        self._without_files = {result.student for result in results if not result.files}
        self._had_copies = folder.handed_in.exists()

    def add(self, submission: Submission) -> None:
        contents, remarks = _read(_last_attempt(submission))
        if not contents:
            return
        student = self._name(submission, _version(file for file, _ in contents))
        self.in_download.add(student)
        before = self.results.get(student.casefold())
        old_names = _old_names(submission) & self._without_files
        if before is None and not old_names:
            self.changes["New to the class"].append(student)
        files = tuple(self._keep(student, *each) for each in contents)
        result = Result(student, submission.origin, files, (*submission.remarks, *remarks))
        for name in old_names:
            if name.casefold() in self.results and not self.results[name.casefold()].files:
                del self.results[name.casefold()]
        if before and before.files:
            result = self._combine(before, result, submission)
        else:
            result = replace(result, old_names=tuple(sorted(old_names - {student})))
        self.results[student.casefold()] = result

    def is_deleted(self, result: Result) -> bool:
        """Whether a student's files were copied into handed-in, and their folder is gone."""
        is_there = (self.folder.handed_in / safe_name(result.student)).exists()
        return any(file.path for file in result.files) and not is_there

    def take_out_deleted(self) -> None:
        """Deleting one student's folder takes them out. Deleting all of handed-in does not."""
        for name, result in list(self.results.items()):
            if self._had_copies and self.is_deleted(result):
                del self.results[name]
                change = "Taken out, since their folder in handed-in was deleted"
                self.changes[change].append(result.student)

    def _name(self, submission: Submission, version: str) -> str:
        """The student's name in the class. Two who may be different people never share one."""
        origin = submission.origin
        name = self._by_id.get((origin.system, origin.id), submission.student)
        other = self.results.get(name.casefold())
        if other is None:
            return name
        if other.student not in self.in_download and _same_student(other, submission, version):
            return other.student
        submission.remarks.append(f"{_APART} {other.student}, who may be someone else.")
        return f"{name} ({digest(origin.id + version)})"

    def _keep(self, student: str, file: KeptFile, content: bytes) -> KeptFile:
        if not file.digest:
            return file
        name = PurePosixPath(file.name)
        suffix = ".ipynb" if file.is_notebook else re.sub(r"[^.\w]", "", name.suffix)[:10]
        path = f"{safe_name(student)}/{safe_name(name.stem)}-{file.digest[:8]}{suffix}"
        copy = self.folder.handed_in / path
        if not (copy.exists() and copy.read_bytes() == content):
            write_whole(copy, content)
        return replace(file, path=path)

    def _combine(self, before: Result, new: Result, submission: Submission) -> Result:
        """New notebooks replace the earlier ones. Other files stay, unless sent again."""
        old, version = _version(before.files), _version(new.files)
        is_older = bool(new.origin.time) and new.origin.time < before.origin.time
        # A student may go back to an earlier notebook, by handing it in again.
        is_newer = new.origin.id == before.origin.id and any(
            origin.order > before.origin.order
            for file, origin in submission.files.items()
            if file.is_notebook or file.is_zip
        )
        if version != old and (is_older or (version in before.replaced and not is_newer)):
            change = "This download has an earlier version, so the later one stands"
            self.changes[change].append(before.student)
            return before
        sent = {each for file in new.files for each in (file.name, file.digest) if each}
        has_notebook = any(file.is_notebook for file in new.files)
        kept = [
            file
            for file in before.files
            if not ({file.name, file.digest} & sent or (file.is_notebook and has_notebook))
        ]
        replaced = before.replaced
        if has_notebook and version != old:
            self.changes["Handed in again, so the new notebook is graded"].append(before.student)
            replaced = (*replaced, old)
        # The same notebooks may come again by another route, or in a download made earlier.
        is_older |= version == old and new.origin.order < before.origin.order
        origin = new.origin if new.origin.id and not is_older else before.origin
        files = (*new.files, *kept)
        apart = [remark for remark in before.remarks if remark.startswith(_APART)]
        remarks = tuple(dict.fromkeys([*apart, *new.remarks]))
        return replace(before, origin=origin, files=files, remarks=remarks, replaced=replaced)


def _same_student(other: Result, submission: Submission, version: str) -> bool:
    origin, known = submission.origin, other.origin
    if not other.files or version in (_version(other.files), *other.replaced):
        return True
    if origin.id and known.id and (origin.system, origin.id) != (known.system, known.id):
        return False
    if origin.attachment and origin.attachment == known.attachment:
        # Canvas never gives two files one number, so stat_310_2027_bo is not stat_310_2027_ann.
        names = {file.name for file in submission.files if file.is_notebook}
        return not names or any(file.name in names for file in other.files)
    return not submission.unsure


def _version(files: Iterable[KeptFile]) -> str:
    """A digest of the notebooks, or of the other files if there is no notebook."""
    files = list(files)
    chosen = [file for file in files if file.is_notebook] or files
    return digest(" ".join(sorted(file.digest for file in chosen)))


def _last_attempt(submission: Submission) -> list[File]:
    """All the files, less the notebooks of attempts before the last that has one."""
    files: dict[File, Origin] = {}
    for file, origin in submission.files.items():
        files |= dict.fromkeys(unzip(file) if file.is_zip else [file], origin)
    times = {origin.time for file, origin in files.items() if file.is_notebook}
    if len(times) < 2 or "" in times:
        return list(files)
    submission.remarks.append(f"Of {len(times)} attempts, the last is graded.")
    return [f for f, origin in files.items() if not f.is_notebook or origin.time == max(times)]


def _read(files: list[File]) -> tuple[Contents, list[str]]:
    """Read one student's files, notebooks first. One that cannot be read gets no digest."""
    contents, remarks = [], []
    size = 0
    for count, file in enumerate(sorted(files, key=lambda file: not file.is_notebook)):
        if count >= MAX_FILES_EACH or size > MAX_BYTES_EACH:
            name = f"{len(files) - count:,} more files"
            contents.append((KeptFile(name, "", "", False), b""))
            remarks.append(f"{name} are past the limits: look at them in the download.")
            break
        try:
            content = file.read()
        except ValueError as error:
            contents.append((KeptFile(file.name, "", "", file.is_notebook), b""))
            remarks.append(f"{file.name}: {error}")
            continue
        size += len(content)
        if not ("_attempt_" in file.name and _EMPTY_RECEIPT.search(content[:10_000])):
            sha = hashlib.sha256(content).hexdigest()
            contents.append((KeptFile(file.name, "", sha, file.is_notebook), content))
    return contents, remarks


def _old_names(submission: Submission) -> set[str]:
    """What bayesgrid 0.1 may have called this student, where a system's names were misread."""
    names = set()
    for file, origin in submission.files.items():
        if origin.id and (file.is_notebook or file.parts[1:]):
            names |= {*file.parts[:-1], plain_name(file.name)}
            if match := re.match(r"(.+?)(?:_LATE)?(_\d+)_\d{3,}_.", file.name, re.I):
                names.add(match[1] + match[2])
    return names
