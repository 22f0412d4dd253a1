"""How each course system names the files in its download.

Each reader gives the student and origin of every file that it recognises.
"""

import math
import re
import statistics
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import pairwise

import yaml

from bayesgrid.homework.grade.download.files import File
from bayesgrid.homework.grade.results import Origin

Named = dict[File, tuple[str, Origin]]

GRADESCOPE_LIST = "submission_metadata.yml"
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})")
_BRIGHTSPACE = re.compile(r"(\d+)-\d+ - (.+?) - ([^-]*\d{4} \d{3,4}(?: [AP]M)?)(?: - |$)")
_CANVAS = re.compile(r"(.+?)(_LATE)?((?:_[1-9]\d*){2,})_.", re.I)
_CANVAS_LATE = re.compile(r"(.+?)(_LATE)((?:_[1-9]\d*){2})_.")
_CANVAS_TYPED = re.compile(r"(.+?)(_LATE)?_(\d+)_(?:text|link)\.html$")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z\d]{5})_(?:(\d+)_.|(?:text|link)\.html$)")
_CANVAS_QUIZ = re.compile(r"\D+\d+_question_\d+_\d{3,}_.")


def require_no_quiz(files: list[File]) -> None:
    """A Canvas quiz's file names hold the question's number where a student's would stand."""
    if 2 * sum(bool(_CANVAS_QUIZ.match(file.name)) for file in files) > len(files):
        raise ValueError(
            "These files are from a Canvas quiz, which cannot take their marks and feedback back. "
            "Collect the notebooks with an assignment, or name each after its student's login."
        )


def recognise(files: list[File], own_names: Collection[str], known_ids: Collection[str]) -> Named:
    """Read the whole download by one system's rules, or by none."""
    return (
        _moodle(files)
        or _blackboard(files)
        or _brightspace(files)
        or _gradescope(files)
        or _canvas(files, own_names, known_ids)
    )


def _matches(pattern: re.Pattern[str], files: list[File]) -> Iterator[tuple[File, re.Match[str]]]:
    """Each file whose name, or the name of a folder above it, fits."""
    for file in files:
        if match := next(filter(None, map(pattern.match, file.parts)), None):
            yield file, match


def _time(text: str, form: str) -> str:
    try:
        return datetime.strptime(text, form).isoformat()
    except ValueError:  # a date in another language
        return ""


def _moodle(files: list[File]) -> Named:
    return {
        file: (f"{match[1]}_{match[2]}", Origin("Moodle", match[2], match[1]))
        for file, match in _matches(_MOODLE, files)
    }


def _blackboard(files: list[File]) -> Named:
    """title_USERNAME_attempt_TIME_file. The title is the part that all the names share."""
    matches = dict(_matches(_BLACKBOARD, files))
    words = [match[1].split("_") for match in matches.values()]
    shared = 1
    while all(each[shared + 1 :] for each in words) and len({w[shared] for w in words}) == 1:
        shared += 1
    return {
        file: (
            match[1].split("_", shared)[-1],
            Origin("Blackboard", match[1], time=_time(match[2], "%Y-%m-%d-%H-%M-%S")),
        )
        for file, match in matches.items()
    }


def _brightspace(files: list[File]) -> Named:
    named = {}
    for file, match in _matches(_BRIGHTSPACE, files):
        user, name, when = match.groups()
        time = _time(re.sub(r"(\d\d [AP]M)", r":\1", when), "%b %d, %Y %I:%M %p")
        named[file] = f"{name}_{user}", Origin("Brightspace", user, name, time=time)
    return named


def _gradescope(files: list[File]) -> Named:
    """submission_9001/file. The number changes with each attempt; the student's id does not."""
    listing = next((file for file in files if file.name == GRADESCOPE_LIST), None)
    if listing is None:
        return {}
    folders = {}
    try:
        for folder, about in yaml.load(listing.read(), yaml.BaseLoader).items():
            people = about.get(":submitters") or []
            name = " & ".join(person[":name"] for person in people)
            ids = "+".join(p.get(":sid") or p.get(":email") or folder for p in people)
            time = _time(about.get(":created_at", "")[:19], "%Y-%m-%d %H:%M:%S")
            if people:
                folders[folder] = f"{name}_{ids}", Origin("Gradescope", ids, name, time=time)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise ValueError(f"{GRADESCOPE_LIST} is damaged. Download the submissions again.") from None
    return {file: folders[part] for file in files for part in file.parts if part in folders}


def _canvas(files: list[File], own_names: Collection[str], known_ids: Collection[str]) -> Named:
    """name_[LATE_]USERID_ATTACHMENTID_file, where both name and file may hold numbers too."""
    named, numbered = {}, {}
    for file in files:
        if match := _CANVAS_ANONYMOUS.match(file.name):
            late, code, attachment = match.groups("")
            named[file] = code, Origin("Canvas", code, "", attachment, late=bool(late))
        elif match := _CANVAS_TYPED.match(file.name):
            name, late, user = match.groups("")
            named[file] = f"{name}_{user}", Origin("Canvas", user, name, late=bool(late))
        elif readings := _canvas_readings(file.name):
            numbered[file] = readings
    named |= {
        file: (f"{origin.name}_{origin.id}", origin)
        for file, origin in _choose_readings(numbered, known_ids).items()
        if origin.id in known_ids or origin.name.casefold() not in own_names
    }
    return named if _is_canvas(named, files) else {}


def _canvas_readings(name: str) -> list[Origin]:
    """Each pair of neighbouring numbers that could be the user's and the attachment's."""
    if not (match := _CANVAS_LATE.match(name) or _CANVAS.match(name)):
        return []
    numbers = match[3].split("_")[1:]
    return [
        Origin("Canvas", user, "_".join([match[1], *numbers[:i]]), attachment, late=bool(match[2]))
        for i, (user, attachment) in enumerate(pairwise(numbers))
        if len(attachment) >= 3
    ]


def _choose_readings(
    readings: dict[File, list[Origin]], known_ids: Collection[str]
) -> dict[File, Origin]:
    """Prefer a known user, an attachment number used once, and one near the download's others."""
    sure = [int(each[0].attachment) for each in readings.values() if len(each) == 1]
    usual = statistics.median(sure) if sure else 0
    uses = Counter(origin.attachment for each in readings.values() for origin in each)
    users = Counter(origin.id for each in readings.values() for origin in each)

    def unlikeliness(origin: Origin) -> tuple[bool, bool, float, bool, int]:
        gap = abs(math.log(int(origin.attachment) / usual)) if usual else 0
        unknown, repeated = origin.id not in known_ids, uses[origin.attachment] > 1
        # A short or widely shared number is likelier part of a group's name than an id.
        return unknown, repeated, gap, len(origin.id) < 3, users[origin.id]

    return {file: min(each, key=unlikeliness) for file, each in readings.items()}


def _is_canvas(named: Named, files: list[File]) -> bool:
    """Names like stat_310_2027_ann.ipynb fit the pattern too, so look at the whole download.

    Canvas names most of its files so, numbers each one, and puts the whole class in one folder.
    Only a group's members share a number, and then the file's own name is the same for each.
    """
    work = [file for file in files if file.is_notebook or file.is_zip] or files
    origins = {file: named[file][1] for file in work if file in named}
    folders = {file.parts[:-1] for file in work}
    users = Counter(folder for folder, _ in {(f.parts[:-1], o.id) for f, o in origins.items()})
    stems = {(o.attachment, _without_copy_mark(f.name)) for f, o in origins.items()}
    if len(folders) > 1 and max(users.values(), default=0) < 2:
        return False
    if len(stems) > 2 and len({origin.id for _, origin in named.values()}) == 1:
        return False
    numbered = {
        (o.attachment, o.id, _without_copy_mark(f.name)) for f, o in origins.items() if o.attachment
    }
    uploads = {(number, name.partition(f"{user}_{number}_")[2]) for number, user, name in numbered}
    is_one_file_each = len(uploads) == len({number for number, _ in uploads})
    is_one_name_each = len(numbered) == len({(number, user) for number, user, _ in numbered})
    return 2 * len(origins) >= len(work) and is_one_file_each and is_one_name_each


def _without_copy_mark(name: str) -> str:
    return re.sub(r" ?\(\d+\)", "", name)
