"""A marker at the desk, who sends it the messages that its page would."""

from bs4 import BeautifulSoup

from bayesgrid.homework.grade.desk import Desk
from tests.homework.helpers import table


class Marker:
    def __init__(self, out, **options):
        self.out, self.desk = out, Desk(out, **options)

    def do(self, action, mark=None, comment="", index=0):
        typed = {} if mark is None else {"mark": mark, "comment": comment}
        message = {"action": action, "index": index, "showing": self.desk.view["showing"]}
        self.desk._handle_custom_msg(message | typed, [])
        return self.desk.view["status"]

    @property
    def page(self):
        return BeautifulSoup("".join(self.desk.view["html"].values()), "html.parser")

    @property
    def student(self):
        return self.page.select_one("option[selected]").text.removesuffix(" (open)")

    def column(self, name):
        self.desk._timer.join()
        return [row[name] for row in table(self.out / "gradebook.csv")]
