"""Read a submission's versions, and place each among those that the student handed in before."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bayesgrid.homework.grade.download.files import File, unzip
from bayesgrid.homework.grade.download.submissions import Submission
from bayesgrid.homework.grade.results import KeptFile, Origin, State, Version

MAX_FILES_EACH = 100
MAX_BYTES_EACH = 200_000_000
# Blackboard adds a receipt to each attempt. It holds work only if the student typed some.
_EMPTY_RECEIPT = re.compile(rb"There is no student submission text.*There are no student c", re.S)


def read_versions(submission: Submission, received: str) -> tuple[list[Version], dict[str, bytes]]:
    """A version for each attempt, oldest first, and the files' contents by their digest.

    A file that cannot be read gets no digest.
    """
    has_times = all(origin.time for origin in submission.files.values())
    origins: dict[str, list[Origin]] = defaultdict(list)
    files: dict[str, list[KeptFile]] = defaultdict(list)
    remarks: dict[str, list[str]] = defaultdict(list)
    contents: dict[str, bytes] = {}
    # The limits cut off the end of this list, so the latest notebooks come first.
    members = sorted(
        _members(submission), key=lambda m: (m[0].is_notebook, m[1].time), reverse=True
    )
    size = 0
    for count, (file, origin, in_zip) in enumerate(members):
        attempt = origin.time if has_times else ""
        origins[attempt].append(origin)
        if count >= MAX_FILES_EACH or size > MAX_BYTES_EACH:
            name = f"{len(members) - count:,} more files"
            files[attempt].append(KeptFile(name, "", "", False))
            remarks[attempt].append(f"{name} are past the limits: look at them in the download.")
            break
        kept = KeptFile(file.name, "", "", file.is_notebook, origin.attachment, in_zip)
        try:
            content = file.read()
        except ValueError as error:
            files[attempt].append(kept)
            remarks[attempt].append(f"{file.name}: {error}")
            continue
        size += len(content)
        if not ("_attempt_" in file.name and _EMPTY_RECEIPT.search(content[:10_000])):
            sha = hashlib.sha256(content).hexdigest()
            files[attempt].append(replace(kept, digest=sha))
            contents[sha] = content
    versions = [
        Version(_together(origins[each]), tuple(files[each]), tuple(remarks[each]), received)
        for each in sorted(files)
    ]
    return versions, contents


def add_version(versions: list[Version], new: Version) -> None:
    """Add a version to a student's list, in order of arrival. One that is there stays in place."""
    turn = sum(version.received <= new.received for version in versions)
    same = [place for place, version in enumerate(versions) if is_same(version, new)]
    if not same:
        return _insert(versions, new, turn)
    old = versions.pop(same[-1])
    # The course system's names for the files replace an e-mail's, and a lost copy is restored.
    again = {file.digest: file for file in new.files if file.digest}
    files = [again.get(f.digest, f) if new.origin.id or not f.path else f for f in old.files]
    origin = new.origin if new.origin.id else old.origin
    renewed = replace(old, origin=origin, files=tuple(files))
    if renewed.order == old.order:
        versions.insert(same[-1], renewed)
    else:
        _insert(versions, renewed, same[-1])
    counted = [old, *(each for each in versions if each.fault != State.WRONG_ASSIGNMENT)]
    seen = {file.digest for version in counted for file in version.files}
    if added := tuple(file for file in new.files if file.digest not in seen):
        _insert(versions, replace(new, files=added), turn)


def is_same(one: Version, other: Version) -> bool:
    """Whether they hold the same notebooks, and the course system does not tell them apart."""
    is_told_apart = _are_ordered(one, other) and one.order != other.order
    return bool(one.files) and one.content == other.content and not is_told_apart


def _insert(versions: list[Version], new: Version, place: int) -> None:
    """Insert a version as near to `place` as the course system's own order allows."""
    ranked = [
        (index, version.order)
        for index, version in enumerate(versions)
        # One of an attempt's files, given by itself, is not an earlier attempt.
        if _are_ordered(version, new) and not set(new.files) <= set(version.files)
    ]
    after = [index + 1 for index, order in ranked if order < new.order]
    before = [index for index, order in ranked if order > new.order]
    versions.insert(min([max([place, *after]), *before]), new)


def _are_ordered(one: Version, other: Version) -> bool:
    return one.origin.system == other.origin.system and any(one.order) and any(other.order)


def _members(submission: Submission) -> Iterator[tuple[File, Origin, bool]]:
    """Each file with its origin, and whether it is from the student's own zip."""
    for file, origin in submission.files.items():
        for member in unzip(file) if file.is_zip else [file]:
            yield member, origin, member is not file


def _together(origins: list[Origin]) -> Origin:
    """The origin of an attempt, which is late if any of its files is."""
    last = max(origins, key=lambda origin: origin.time)
    return replace(last, late=any(origin.late for origin in origins))
