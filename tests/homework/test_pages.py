"""The feedback pages and the instructor's page."""

import base64
import io
import re
from itertools import pairwise

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from bayesgrid.homework.grade.folder import safe_name
from bayesgrid.homework.grade.report.markup import render
from tests.homework.helpers import answer, cell, read, record, table


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_the_instructor_sees_rubric_answers_and_mistakes(run_grade, saved, tmp_path):
    run_grade({"ann.ipynb": saved, "bo.ipynb": saved})
    instructor = page(tmp_path / "out" / "instructor.html")
    assert "Full marks for naming the prior." in instructor.select_one(".marking aside").text
    assert [name.text for name in instructor.select(".marking article h3")] == ["ann", "bo"]
    count, question, hint = instructor.find(id="mistakes").find_next("table").select("td")
    assert (count.text, question.text) == ("2", "q2") and "swapped" in hint.text
    assert not instructor.select("a")  # JupyterLab's viewer answers every link with a 403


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
        "~~~&#xe000;6&#xe001;\n$a$\n~~~\n[a](\ud800)",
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
    names = [safe_name(name) for name in ("a b", "a_b", "a/b", "..", "con", "李" * 200, "李" * 201)]
    assert len(set(names)) == len(names)
    assert all("/" not in n and len(n.encode()) < 240 and n not in ("..", "con") for n in names)


def picture(side):
    pixels = np.random.default_rng(0).integers(0, 256, (side, side, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return base64.b64encode(stream.getvalue()).decode()


def test_plots_photos_and_outputs_are_shown_to_the_marker(run_grade, saved, tmp_path):
    written = cell(answer(saved, q3="![](attachment:a.png)"), "q3-answer")
    written.attachments = {"a.png": {"image/png": picture(1700)}}
    outputs = [
        new_output("stream", text="0.6667 against 0.7"),
        new_output("display_data", {"image/png": picture(2)}),
        new_output("display_data", {"text/html": "<button>x</button>", "text/plain": "a table"}),
    ]
    saved.cells.insert(-1, new_code_cell("compare()", outputs=outputs))
    saved.cells.insert(-1, new_markdown_cell(f"![](data:image/png;base64,{picture(3)})"))
    run_grade({"ann/coin.ipynb": saved, "ann/scan.pdf": b"%PDF"})
    shown = page(tmp_path / "out" / "instructor.html").select_one(".marking article")
    pictures = [base64.b64decode(image["src"].split(",")[1]) for image in shown.select("img")]
    assert [Image.open(io.BytesIO(each)).width for each in pictures] == [1600, 2, 3]
    assert [each.text for each in shown.select("pre")] == ["compare()", outputs[0].text, "a table"]
    assert (tmp_path / "out" / shown.select("code")[-1].text).read_bytes() == b"%PDF"


@pytest.mark.parametrize("with_questions", [True, False])
def test_retyped_cells_are_graded_and_shown(run_grade, saved, tmp_path, with_questions):
    saved.cells = [c for c in saved.cells if with_questions or not c.id.endswith("-text")]
    for number, each in enumerate(saved.cells):
        each.id, each.metadata = f"new-{number}", {}
    row = run_grade({"ann.ipynb": saved})["ann"]
    assert (row["q1"], row["q2"], row["q3"]) == ("2", "0", "not yet marked")
    shown = page(tmp_path / "out" / "instructor.html").select_one(".marking article")
    assert "The flat prior pulls" in shown.text


def test_part_marks_keep_the_hint_and_comments_show_mathematics(run_grade, saved, tmp_path):
    run_grade({"ann.ipynb": saved})
    marks = "student,question,mark,comment\nann,q2,0.5,Think of $\\theta$\n"
    (tmp_path / "out" / "marks.csv").write_text(marks)
    run_grade({})
    card = page(tmp_path / "out" / "feedback" / "ann.html").select("article")[1]
    assert "look swapped" in card.text and card.select_one(".comment math").text == "θ"


def test_tags_have_enough_contrast(run_grade, saved, tmp_path):
    def luminance(colour):
        linear = np.where(colour > 0.04045, ((colour + 0.055) / 1.055) ** 2.4, colour / 12.92)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    run_grade({"ann.ipynb": saved})
    style = page(tmp_path / "out" / "feedback" / "ann.html").style.text.replace("#fff;", "#ffffff;")
    light, dark = re.findall(r":root \{(.*?)\}", style, re.S)
    for theme in (light, dark):
        named = dict(re.findall(r"--(\w+): #(\w{6})", theme))
        colours = {name: np.array(list(bytes.fromhex(code))) / 255 for name, code in named.items()}
        for tone in ("good", "bad", "none", "marked", "waiting"):
            for ground in ("card", "paper"):
                tint = 0.1 * colours[tone] + 0.9 * colours[ground]
                ratio = luminance(colours[tone]) / luminance(tint)
                assert max(ratio, 1 / ratio) >= 4.5, (tone, ground)


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"So $ \lambda > 20 $ and $a_1 * b_1$ or $c*d$", ["λ>20", "a1*b1", "c*d"]),
        ("\\begin{align}\na &= 1\\\\\nb &= 2\n\\end{align}", ["a=1b=2"]),
        ("It is $$\na\n- b\n$$ here", ["a-b"]),
        (r"$$\begin{aligned} a &= 1 \end{aligned}$$", ["a=1"]),
        (r"\begin{equation} a \end{equation} \\( b \\) \\[ c \\]", ["a", "b", "c"]),
        ("`$a$` costs \\$5 or \\$6\n\n```\n$b$\n```\n\n$c\n\nd$", []),
        ("<div>\n$a$\n</div>", ["a"]),
        ("| a |\n|---|\n| $P(a|b)$ |", ["P(a|b)"]),
    ],
)
def test_mathematics_is_found_where_jupyterlab_finds_it(text, formulas):
    soup = BeautifulSoup(render(text), "html.parser")
    found = [each.text.replace("\u2212", "-") for each in soup.select("math")]
    assert found == formulas and "\ue000" not in soup.text


def test_the_feedback_notebook_is_the_student_s_own_with_each_mark_below_its_answer(
    run_grade, saved, tmp_path
):
    run_grade({"ann/coin.ipynb": saved, "ann/other.ipynb": new_notebook(), "bo/coin.ipynb": saved})
    comment = r"So <script>x()</script> [a](http://localhost) $a<b$ costs \$5"
    (tmp_path / "out" / "marks.csv").write_text(
        f"student,question,mark,comment\nann,q2,0.5,\nann,q3,2.5,{comment}\n"
    )
    run_grade({})
    feedback = read(tmp_path / "out" / "feedback" / "ann.ipynb")
    nbformat.validate(feedback)
    assert [each for each in feedback.cells if each in saved.cells] == saved.cells
    added = {
        above.id: BeautifulSoup(each.source, "html.parser")
        for above, each in pairwise([new_markdown_cell(id="top"), *feedback.cells])
        if each not in saved.cells
    }
    assert list(added) == ["top", "q1-check", "q2-check", "q3-answer"]
    assert "5 of 6" in added["top"].text and "2 of 2" in added["q1-check"].text
    assert "0.5 of 1" in added["q2-check"].text and "look swapped" in added["q2-check"].text
    assert not added["q3-answer"].select("script, a")
    assert r"<script>x()</script> a (http://localhost) $a\lt b$" in added["q3-answer"].text
    for secret in ("(8, 4)", "Full marks", "pulls it towards one half", "Several files"):
        assert secret not in "".join(each.text for each in added.values())


def test_feedback_that_is_handed_in_again_keeps_its_marks(run_grade, saved, tmp_path):
    marks, feedback = tmp_path / "out" / "marks.csv", tmp_path / "out" / "feedback" / "ann.ipynb"
    run_grade({"ann.ipynb": saved})
    marks.write_bytes(marks.read_bytes().replace(b"q3,,3,", b"q3,1,3,Vague"))
    run_grade({})
    first = read(feedback)
    assert run_grade({"ann.ipynb": first})["ann"]["q3"] == "1"
    assert read(feedback).cells == first.cells
