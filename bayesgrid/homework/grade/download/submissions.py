"""Sort a download's files by student. Where a name leaves doubt, files are kept apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from bayesgrid.homework.grade.download.files import NOTEBOOK, File
from bayesgrid.homework.grade.download.systems import GRADESCOPE_LIST, recognise
from bayesgrid.homework.grade.results import Origin, Result

_COPY = re.compile(r"^(Copy of )+|( ?\(\d+\)|-Copy\d+| - Copy| copy( \d+)?)+$", re.I)
# Words that a student's file may be called without saying whose it is.
_GENERIC = r"hw|homework|assignment|week|untitled|notebook|submission|solutions?|answers|final|my"


@dataclass
class Submission:
    """One student's files, each with its origin. `unsure` if the name may be another's too."""

    student: str
    files: dict[File, Origin] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    unsure: bool = False

    @property
    def origin(self) -> Origin:
        """What the course system calls this student."""
        return next(iter(self.files.values()))


def group_by_student(
    files: list[File],
    own_names: set[str],
    known: Collection[Result] = (),
    roster_ids: Collection[str] = (),
    is_one_student: Callable[[str], bool] = lambda name: False,
) -> tuple[list[Submission], list[File]]:
    """Give the submissions, and the files that are nobody's.

    A file or folder with one of `own_names` is named after the assignment, not a student.
    `known` are the students graded before. All the files go together whose name, such as a login,
    `is_one_student`.
    """
    files = sorted(files, key=lambda file: file.parts)
    own_names = {name.casefold() for name in own_names}
    known_ids = {version.origin.id for result in known for version in result.versions}
    named = recognise(files, own_names, {*roster_ids, *known_ids})
    by_id: dict[str, Submission] = {}
    for file, (student, origin) in named.items():
        # Moodle numbers groups and participants apart, so one number can mean both.
        key = student if origin.system == "Moodle" else origin.id
        by_id.setdefault(key, Submission(_tidy(student))).files[file] = origin
    rest = [file for file in files if file not in named and file.name != GRADESCOPE_LIST]
    students = {result.student.casefold() for result in known}

    def is_student(name: str) -> bool:
        return name.casefold() in students or is_one_student(name)

    wrapper = _outer_folders(files, own_names, is_student)
    plain, others = _by_plain_name(rest, wrapper, own_names, is_one_student)
    nobodys = _attach(others, plain, is_student)
    if len(plain) == 1 and not by_id:  # one student's files, whatever they are called
        plain[0].files |= dict.fromkeys(nobodys, Origin())
        nobodys = []
    return [*by_id.values(), *plain], nobodys


def plain_name(name: str) -> str:
    """A file's name without its extension, or the marks that a copy gets."""
    return _COPY.sub("", _stem(name)) or _stem(name)


def _stem(name: str) -> str:
    return NOTEBOOK.sub("", name) if NOTEBOOK.search(name) else re.sub(r"\.\w{2,4}$", "", name)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _is_generic(name: str, own_names: set[str]) -> bool:
    """Whether a name says nothing of who. Digits alone are a student's number."""
    words = "|".join([*map(re.escape, sorted(own_names, key=len, reverse=True)), _GENERIC])
    return bool(re.fullmatch(rf"(?:(?:{words})[\W_]*\d{{0,2}}[\W_]*)+", plain_name(name), re.I))


def _outer_folders(
    files: list[File], own_names: set[str], is_student: Callable[[str], bool]
) -> tuple[str, ...]:
    """The folders around the whole class, as opposed to the folder of its only student."""
    paths = [file.parts for file in files if file.is_notebook or file.is_zip]
    # A stray copy of the assignment beside the class's folder must not make the folder a student.
    paths = [path for path in paths if path[1:] or not _is_generic(path[0], own_names)]
    wrapper: tuple[str, ...] = ()
    while len({path[0] for path in paths}) == 1 and all(len(path) > 1 for path in paths):
        folder, inner = paths[0][0], [path[1:] for path in paths]
        is_one_copy = len(inner) == 1 and all(_is_generic(part, own_names) for part in inner[0])
        if is_student(_tidy(folder)) or (is_one_copy and not _is_generic(folder, own_names)):
            break
        wrapper, paths = (*wrapper, folder), inner
    return wrapper


def _by_plain_name(
    files: list[File],
    wrapper: tuple[str, ...],
    own_names: set[str],
    is_one_student: Callable[[str], bool],
) -> tuple[list[Submission], list[File]]:
    """A student is a folder, or a notebook or zip that is in no folder. Also give the rest."""
    folders: dict[str, list[File]] = defaultdict(list)
    spellings: dict[str, str] = {}
    loose: list[File] = []
    others: list[File] = []
    for file in files:
        parts = file.parts[len(wrapper) :] if file.parts[: len(wrapper)] == wrapper else file.parts
        name = _tidy(parts[0] if parts[1:] else plain_name(file.name))
        is_named = is_one_student(name) and not _is_generic(name, own_names)
        if is_named:
            name = spellings.setdefault(name.casefold(), name)
        if parts[1:] or is_named:
            folders[name].append(file)
        else:
            (loose if file.is_notebook or file.is_zip else others).append(file)
    found = [Submission(name, dict.fromkeys(own, Origin())) for name, own in folders.items()]
    found += [Submission(_tidy(_stem(file.name)), {file: Origin()}) for file in loose]
    uses = Counter(_COPY.sub("", each.student).casefold() for each in found)
    for each in found:
        name = _COPY.sub("", each.student)
        if _is_generic(name, own_names):
            each.unsure = True
            each.remarks.append("The name does not say whose this is, so it has a row of its own.")
        elif uses[name.casefold()] > 1:
            each.unsure = True
            each.remarks.append("Another submission has nearly this name. They are kept apart.")
        elif name:
            each.student = name
    return found, others


def _attach(
    files: list[File], found: list[Submission], is_student: Callable[[str], bool]
) -> list[File]:
    """Put ann.pdf and "ann page 2.jpg" with ann.ipynb. Return the files that go with no one.

    A student whose notebook came before is added to those `found`.
    """
    by_name = {each.student.casefold(): each for each in found}
    nobodys = []
    for file in files:
        name = _tidy(_stem(file.name))
        starts = [name, *(name[: gap.start()] for gap in re.finditer(r"[\W_]", name))]
        owners = [start for start in starts if start.casefold() in by_name or is_student(start)]
        if not owners:
            nobodys.append(file)
            continue
        owner = max(owners, key=len)
        if owner.casefold() not in by_name:
            found.append(by_name.setdefault(owner.casefold(), Submission(owner)))
        by_name[owner.casefold()].files[file] = Origin()
    return nobodys
