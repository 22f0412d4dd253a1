"""Find each submission's student, and keep a copy of their files."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePosixPath

from bayesgrid.common.files import write_whole
from bayesgrid.homework.check.record import digest
from bayesgrid.homework.grade.download.submissions import Submission
from bayesgrid.homework.grade.download.versions import add_version, is_same, read_versions
from bayesgrid.homework.grade.folder import Folder, safe_name
from bayesgrid.homework.grade.results import KeptFile, Result, Version
from bayesgrid.homework.grade.roster import Roster
from bayesgrid.homework.grade.upgrade import is_from_0_1, names_in_0_1


class Intake:
    """The class, by name in lower case, while a download is added to it.

    `arrived` has each student's last version in the download, and `joined` the names of records
    that turned out to be one student's.
    """

    def __init__(self, folder: Folder, results: list[Result], roster: Roster | None) -> None:
        self.folder, self.roster = folder, roster
        self.results: dict[str, Result] = {}
        self.arrived: dict[str, Version] = {}
        self.joined: list[str] = []
        self.taken_out: list[str] = []
        self._received = datetime.now(UTC).isoformat(timespec="microseconds")
        self._by_key: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        has_copies = folder.handed_in.exists()
        for result in results:
            # Deleting one student's folder takes them out. Deleting all of handed-in does not.
            if has_copies and self._is_deleted(result):
                self.taken_out.append(result.student)
            else:
                self._store(result)
        self.join_by_roster()

    def add(self, submission: Submission) -> None:
        versions, contents = read_versions(submission, self._received)
        if not versions:
            return
        result = self._find(submission, versions[-1]) or self._new(submission, versions[-1])
        for name in sorted(names_in_0_1(submission) - {result.student}):
            old = self.results.get(name.casefold())
            if old and old is not result and is_from_0_1(old):
                result = self._join(result, old)
        kept = list(result.versions)
        for version in versions:
            files = tuple(self._keep(result.student, file, contents) for file in version.files)
            add_version(kept, replace(version, files=files))
        self.arrived[result.student] = versions[-1]
        names = [] if submission.unsure or result.doubts else [submission.student]
        self._store(
            replace(
                result,
                versions=tuple(kept),
                other_names=_other_names(result, names),
                doubts=tuple(dict.fromkeys([*result.doubts, *submission.remarks])),
            )
        )

    def is_stranger(self, submission: Submission) -> bool:
        """Whether there is a roster, and neither it nor the class so far has this student."""
        new = Result(submission.student, (Version(submission.origin),))
        is_known = self._rows(new) or any(key in self._by_key for key in _keys(new))
        return self.roster is not None and not is_known

    def join_by_roster(self) -> None:
        """Make one record of any that are the same row of the roster."""
        by_rows = defaultdict(list)
        for result in self.results.values():
            if rows := self._rows(result):
                by_rows[rows].append(result)
        for records in by_rows.values():
            # Where the order of arrival is not known, an e-mail counts as the later.
            first, *others = sorted(records, key=lambda r: not r.versions[0].origin.id)
            for other in others:
                self.joined.append(f"{other.student} with {first.student}")
                first = self._join(first, other)
                self._store(first)

    def _find(self, submission: Submission, version: Version) -> Result | None:
        """The student's record: by the roster, or else by the course system's id or the name."""
        new = Result(submission.student, (version,))
        rows = self._rows(new)
        keys = [("rows", *rows), *_keys(new), ("anonymous", version.content)]
        for key in keys:
            for name in self._by_key.get(key, ()):
                result = self.results.get(name)
                if result and self._is_theirs(result, key[0], submission, new):
                    return result
        return None

    def _is_theirs(
        self, result: Result, found_by: str, submission: Submission, new: Result
    ) -> bool:
        if found_by == "rows":
            return True
        if self._rows(new) and self._rows(result):
            return False
        origin, known = new.version.origin, [version.origin for version in result.versions]
        if found_by == "anonymous":  # Canvas gives the same files their names once marks are posted
            is_nameless = (
                not any(each.name for each in known) and result.student not in self.arrived
            )
            is_same_file = any(is_same(each, new.version) for each in result.versions)
            return is_nameless and is_same_file and bool(origin.attachment and origin.name)
        if found_by == "name" and origin.id and any(each.id for each in known):
            return False
        if result.student in self.arrived:
            return False
        if is_from_0_1(result) or any(v.content == new.version.content for v in result.versions):
            return True
        return not (submission.unsure or _reuses_a_number(result, new.version))

    def _new(self, submission: Submission, version: Version) -> Result:
        """A record under a name of its own. Two who may be different people never share one."""
        name = submission.student
        if other := self.results.get(name.casefold()):
            name = f"{name} ({digest(submission.origin.id + version.content)})"
            doubt = f"Kept apart from {other.student}, who may be someone else."
            return self.results.get(name.casefold()) or Result(name, doubts=(doubt,))
        return Result(name)

    def _join(self, result: Result, other: Result) -> Result:
        """One record with the versions, names and answers of both."""
        del self.results[other.student.casefold()]
        if other.student in self.arrived:
            self.arrived[result.student] = self.arrived.pop(other.student)
        versions = list(result.versions)
        for version in other.versions:
            add_version(versions, version)
        return replace(
            result,
            versions=tuple(versions),
            other_names=_other_names(result, [other.student, *other.other_names]),
            past_outcomes=(*result.past_outcomes, *other.past_outcomes),
        )

    def _store(self, result: Result) -> None:
        name = result.student.casefold()
        self.results[name] = result
        keys = _keys(result)
        if rows := self._rows(result):
            keys.append(("rows", *rows))
        for version in result.versions:
            if version.origin.attachment and not version.origin.name:
                keys.append(("anonymous", version.content))
        for key in keys:
            self._by_key[key][name] = None

    def _rows(self, result: Result) -> tuple[str, ...]:
        return self.roster.rows_of(result) if self.roster else ()

    def _is_deleted(self, result: Result) -> bool:
        """Whether a student's files were copied into handed-in, and their folder is gone."""
        own = safe_name(result.student)
        paths = (file.path for version in result.versions for file in version.files)
        was_there = any(path.startswith(f"{own}/") for path in paths)
        return was_there and not (self.folder.handed_in / own).exists()

    def _keep(self, student: str, file: KeptFile, contents: dict[str, bytes]) -> KeptFile:
        if not file.digest:
            return file
        name = PurePosixPath(file.name)
        suffix = ".ipynb" if file.is_notebook else re.sub(r"[^.\w]", "", name.suffix)[:10]
        path = f"{safe_name(student)}/{safe_name(name.stem)}-{file.digest[:8]}{suffix}"
        copy = self.folder.handed_in / path
        if not (copy.exists() and copy.read_bytes() == contents[file.digest]):
            write_whole(copy, contents[file.digest])
        return replace(file, path=path)


def _keys(result: Result) -> list[tuple[str, ...]]:
    """The course systems' ids for a student, and then their names."""
    origins = [version.origin for version in result.versions]
    keys: list[tuple[str, ...]] = [("id", each.system, each.id) for each in origins if each.id]
    return keys + [("name", name.casefold()) for name in (result.student, *result.other_names)]


def _other_names(result: Result, more: list[str]) -> tuple[str, ...]:
    return tuple(sorted({*result.other_names, *more} - {result.student}))


def _reuses_a_number(result: Result, new: Version) -> bool:
    """Canvas never gives two files one number, so stat_310_2027_bo is not stat_310_2027_ann."""
    kept = [file for version in result.versions for file in version.notebooks if not file.in_zip]
    names = {file.attachment: file.name for file in kept if file.attachment}
    return any(names.get(file.attachment, file.name) != file.name for file in new.notebooks)
