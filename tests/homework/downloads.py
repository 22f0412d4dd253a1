"""Downloads and rosters as course systems write them. All the students are simulated."""

import copy
import io
import zipfile

import nbformat

from tests.homework.helpers import FORMAT1, answer, read, record

CANVAS_ROSTER = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (4566),Coin (4567),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,5.00,6.00,(read only)\n"
    '"Lee, Ann",101,s1,alee,A,4.00,,80\n'
    '"Ng, Bo",102,s2,bng,A,3.00,1.00,60\n'
    '"Ruíz, Cy",103,s3,cruiz,B,5.00,,100\n'
    '"Wu, Di",104,s4,dwu,B,,,\n'
)
MOODLE_ROSTER = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    '"Participant 17","Ann Lee",alee@example.org,"Submitted for grading",,6.00,Yes,'
    '"Saturday, 30 January 2027, 8:30 PM",-,\n'
    '"Participant 18","Bo Ng",bng@example.org,"Submitted for grading - 2 hours late",,6.00,Yes,'
    '"Sunday, 31 January 2027, 2:00 AM",-,\n'
    '"Participant 19","Cy Ruíz",cruiz@example.org,"No submission",,6.00,Yes,-,-,\n'
)


def as_bytes(content):
    return content if isinstance(content, bytes) else nbformat.v4.writes(content).encode()


def zipped(files):
    """A zip of {path: notebook or bytes}."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return stream.getvalue()


def frozen_class():
    """The download that the frozen --out folders were graded from."""
    ann = read(FORMAT1 / "submission.ipynb")
    bo = answer(copy.deepcopy(ann), q1="mean = 2 / 3", q3="The prior adds one of each.")
    team = answer(copy.deepcopy(ann), q3="We think it is shrinkage.")
    record(team, "q2")["answer"] = {"numbers": [8, 4]}
    return {
        "leeann_101_9001_coin.ipynb": ann,
        "ngbo_LATE_102_9002_coin.ipynb": bo,
        "team_1_2201_9003_coin.ipynb": team,
        "team_1_2201_9004_coin-1.ipynb": team,
    }
