"""A whole term's downloads, e-mails, wrong files, changed points and marks, in random orders."""

import random
from dataclasses import dataclass, field

import pytest

from bayesgrid.homework.grade.batch import grade
from bayesgrid.homework.grade.desk.session import Session
from bayesgrid.homework.grade.folder import Folder
from bayesgrid.homework.grade.report.publish import Publisher
from tests.homework.downloads import CANVAS_ROSTER, zipped
from tests.homework.helpers import other_assignment, saying, table, with_points
from tests.homework.importers import canvas_marks

STUDENTS = {"alee": "leeann_101", "bng": "ngbo_102", "dwu": "wudi_104"}


@dataclass
class Expected:
    """What should be true of one student, worked out from the three rules alone."""

    answer: str = ""
    has_files: bool = False
    # The highest attachment seen, and the one that a new download must pass to be graded.
    highest: int = 0
    to_pass: int = 0
    marks: dict = field(default_factory=dict)  # by answer and total


class Term:
    def __init__(self, coin, folder, seed):
        self.coin, self.folder, self.out = coin, folder, folder / "out"
        self.random, self.points, self.turn = random.Random(seed), 3, 0
        self.expected = {login: Expected() for login in STUDENTS}
        self.last, self.comments = {}, []

    def grade(self, files):
        (self.folder / "files.zip").write_bytes(zipped(files))
        roster = self.folder / "roster.csv"
        roster.write_text(CANVAS_ROSTER.replace("6.00", str(3 + self.points)), encoding="utf-8")
        master = with_points(self.coin, q3=self.points)
        grade(master, self.folder / "files.zip", self.out, roster=roster)
        self.last = files

    def download(self):
        """The class as it stood on a random day. Some have the wrong file, but never all."""
        day, files = self.random.randrange(1, 7), {}
        for place, login in enumerate(
            self.random.sample(list(STUDENTS), self.random.randint(1, 3))
        ):
            expected, (name, user) = self.expected[login], STUDENTS[login].split("_")
            is_wrong = place and self.random.random() < 0.3
            number = 1000 * day + 500 * bool(is_wrong) + int(user)
            notebook = other_assignment() if is_wrong else saying(f"{login} on day {day}")
            files[f"{name}{'_LATE' * (day > 4)}_{user}_{number}_coin.ipynb"] = notebook
            expected.has_files, expected.highest = True, max(expected.highest, number)
            if not is_wrong and (number > expected.to_pass or not expected.answer):
                expected.answer, expected.to_pass = f"{login} on day {day}", number
        self.grade(files)

    def email(self):
        login = self.random.choice(list(STUDENTS))
        expected = self.expected[login]
        expected.answer, expected.has_files = f"{login} by e-mail {self.turn}", True
        expected.to_pass = expected.highest
        self.grade({f"{login}.ipynb": saying(expected.answer)})

    def wrong_zip(self):
        with pytest.raises(ValueError, match="Nobody"):
            self.grade(
                {f"{name}_9{name[-3:]}_a.ipynb": other_assignment() for name in STUDENTS.values()}
            )

    def change_points(self):
        self.points = self.random.choice([2, 3, 5])
        self.grade(self.last)

    def mark(self):
        """At the desk or, for an answer with no mark yet, in a spreadsheet."""
        login = self.random.choice([each for each in STUDENTS if self.expected[each].answer])
        expected, session = self.expected[login], Session(Folder(self.out))
        (student,) = {login, STUDENTS[login]} & set(session.results)
        mark, comment = self.random.choice([0, 0.5, 1, 2]), f"Comment {self.turn}"
        if (expected.answer, self.points) in expected.marks or self.random.random() < 0.5:
            session.go_to_question(2)
            while session.student != student:
                session.step(1)
            session.save(str(mark), comment)
        else:
            with (self.out / "marks.csv").open("a", encoding="utf-8") as marks:
                marks.write(f"{student},q3,{mark},,{comment}\n")
        expected.marks[expected.answer, self.points] = mark, comment

    def check(self):
        results, _ = Publisher(Folder(self.out)).publish()
        assert len(results) == sum(each.has_files for each in self.expected.values())
        in_file = {(row["mark"], row["comment"]) for row in table(self.out / "marks.csv")}
        scores = {}
        for login, expected in self.expected.items():
            assert {(str(mark), comment) for mark, comment in expected.marks.values()} <= in_file
            if not expected.answer:
                continue
            (outcome,) = (r.outcomes[2] for r in results if r.student in (login, STUDENTS[login]))
            assert outcome.work[0].text == expected.answer
            if given := expected.marks.get((expected.answer, self.points)):
                assert (outcome.points, outcome.comment) == given
                scores[STUDENTS[login][-3:]] = 2 + given[0]
            elif expected.marks:
                earlier = outcome.earlier
                shown = expected.marks[earlier.outcome.work[0].text, earlier.out_of]
                assert outcome.points is None and shown == (float(earlier.mark), earlier.comment)
            else:
                assert outcome.state == "not yet marked"
        assert canvas_marks(self.out / "upload-grades.csv", "Coin (4567)") == scores


@pytest.mark.parametrize("seed", range(8))
def test_no_mark_is_lost_and_each_student_has_one_row(coin, tmp_path, seed):
    term = Term(coin, tmp_path, seed)
    term.random.choice([term.download, term.email])()
    events = [term.download, term.email, term.mark, term.wrong_zip, term.change_points]
    for event in term.random.choices(events, weights=[3, 2, 5, 1, 1], k=25):
        term.turn += 1
        event()
        term.check()
