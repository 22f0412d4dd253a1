"""The feedback pages and the instructor's page."""

import pytest
from bs4 import BeautifulSoup

from bayesgrid.homework.grade.markup import render
from bayesgrid.homework.grade.pages import page_name
from tests.homework.helpers import answer, record, table


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_the_instructor_sees_rubric_answers_and_mistakes(run_grade, saved, tmp_path):
    run_grade({"ann.ipynb": saved, "bo.ipynb": saved})
    instructor = page(tmp_path / "out" / "instructor.html")
    assert "Full marks for naming the prior." in instructor.select_one(".marking aside").text
    assert [name.text for name in instructor.select(".marking article h3")] == ["ann", "bo"]
    count, question, hint = instructor.find(id="mistakes").find_next("table").select("td")
    assert (count.text, question.text) == ("2", "q2") and "swapped" in hint.text
    for link in instructor.select("a[href^=feedback]"):
        assert (tmp_path / "out" / link["href"]).is_file()


def test_feedback_gives_away_no_key_rubric_or_classmate(run_grade, saved, tmp_path):
    run_grade({"ann.ipynb": saved, "bodhi.ipynb": saved})
    text = page(tmp_path / "out" / "feedback" / "ann.html").main.text
    assert "(4, 8)" in text
    for secret in ("(8, 4)", "Full marks", "pulls it towards one half", "bodhi"):
        assert secret not in text


def test_names_and_answers_stay_text(run_grade, saved, tmp_path):
    record(saved, "q2")["answer"] = {"text": "<img src=x>"}
    answer(saved, q3="<script>alert(1)</script> $\\text{<img src=x>}$")
    rows = run_grade({"=1+1 &lt;.ipynb": saved, "@cy;=2.ipynb": b""})
    assert list(rows) == ["'=1+1 &lt;", "'@cy;'=2"]
    marks = tmp_path / "out" / "marks.csv"
    assert table(marks)[0]["student"] == "'=1+1 &lt;"
    marks.write_bytes(marks.read_bytes().replace(b"q3,,3,", b"q3,1,3,<img src=x>"))
    assert run_grade({})["'=1+1 &lt;"]["q3"] == "1"
    for path in (tmp_path / "out").rglob("*.html"):
        assert not page(path).select("script, img")
    text = page(tmp_path / "out" / "instructor.html").text
    assert "=1+1 &lt;" in text and "<script>alert(1)</script>" in text


@pytest.mark.parametrize(
    "text",
    [
        "<b onclick=x>a</b>",
        "[a](javascript:x) ![b](http://localhost/b.png) <http://localhost>",
        "$\\href{javascript:x}{a}$",
        "$\\text{&lt;b&gt;}$ and $\\text{</math><b>}$",
        '$\\color{red" onclick="x}{a}$',
        "$\\def\\a{\\a\\a}\\a$ $\\frac{$ $x^^$",
        "> " * 3000 + "[" * 3000,
    ],
)
def test_markdown_can_add_no_markup_of_its_own(text):
    soup = BeautifulSoup(render(text), "html.parser")
    assert not soup.select("a, b, img, [onclick], [href], [style]")


def test_mathematics_needs_no_network():
    soup = BeautifulSoup(render(r"**So** $\theta < 0.5$"), "html.parser")
    assert (soup.strong.text, soup.math.text) == ("So", "θ<0.5")


def test_page_names_are_safe_and_distinct():
    names = [page_name(name) for name in ("a b", "a_b", "a/b", "..", "con", "李" * 200, "李" * 201)]
    assert len(set(names)) == len(names)
    assert all(
        "/" not in n and len(n.encode()) < 255 and not n.startswith((".", "con.")) for n in names
    )


def test_the_page_of_a_student_who_has_gone_is_removed(run_grade, saved, tmp_path):
    run_grade({"ann.ipynb": saved, "bo.ipynb": saved})
    (tmp_path / "out" / "feedback" / "mine.html").write_text("My own notes")
    (tmp_path / "in" / "bo.ipynb").unlink()
    run_grade({})
    names = {path.name for path in (tmp_path / "out" / "feedback").iterdir()}
    assert names == {"ann.html", "mine.html"}
