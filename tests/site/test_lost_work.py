"""Neither a rename nor a second tab replaces a student's work."""

from playwright.sync_api import expect

from tests.site.editions import HOMEWORK, LECTURE

# The page then behaves as a tab in the background, which hears of no save.
HIDE = "Object.defineProperty(document, 'hidden', {value: true})"


def rename(notebook, old, new):
    notebook.file(old).click(button="right")
    notebook.page.locator(".lm-Menu").get_by_text("Rename", exact=True).click()
    notebook.page.locator(".jp-DirListing-editor").fill(new)
    notebook.page.keyboard.press("Enter")


def test_a_rename_to_a_name_in_use_is_refused(host, student):
    lab = student.open(host.address, HOMEWORK)
    lab.type_over(1, "earlier_work = 1")
    rename(lab, "hw1.ipynb", "mine.ipynb")
    lab.file("mine.ipynb").wait_for()
    lab.wait_for_autosave()
    assert lab.page.url.endswith("?path=homework/mine.ipynb")
    dialog = lab.page.locator(".jp-Dialog")
    for old, new, cause in [
        ("hw1.ipynb", "mine.ipynb", "already a file named homework/mine.ipynb"),
        ("mine.ipynb", "hw0.ipynb", "already a file named homework/hw0.ipynb"),
        ("mine.ipynb", "89% done.ipynb", "cannot contain %"),
    ]:
        rename(lab, old, new)
        expect(dialog).to_contain_text(cause)
        lab.page.keyboard.press("Enter")
        expect(dialog).to_have_count(0)
    assert lab.stored_sources("homework/mine.ipynb")[1] == "earlier_work = 1"


def test_python_can_still_replace_a_file(host, student):
    lab = student.open(host.address, LECTURE)
    lab.type_over(1, "from pathlib import Path\nfor n in 'ab': Path(n + '.txt').write_text(n * 3)")
    lab.type_over(2, "print(Path('a.txt').replace('b.txt').read_text())")
    lab.run_all()
    expect(lab.page.locator(".jp-OutputArea").last).to_have_text("aaa")


def test_an_older_tab_follows_the_newer(host, student):
    older, newer = (student.open(host.address, HOMEWORK) for _ in range(2))
    newer.type_over(1, "newer_work = 1")
    expect(older.page.locator(".jp-Notebook")).to_contain_text("newer_work = 1", timeout=60_000)
    older.type_over(2, "more_work = 2")
    expect(newer.page.locator(".jp-Notebook")).to_contain_text("more_work = 2", timeout=60_000)
    assert newer.stored_sources(HOMEWORK)[1:] == ["newer_work = 1", "more_work = 2"]
    expect(newer.file("hw1 (my copy).ipynb")).to_have_count(0)


def test_no_key_in_a_tab_that_is_behind_loses_work(host, student):
    older = student.open(host.address, HOMEWORK)
    older.wait_until_idle()
    older.page.evaluate(HIDE)
    newer = student.open(host.address, HOMEWORK)
    newer.type_over(1, "newer_work = 1")
    newer.wait_for_autosave()

    older.page.locator(".jp-Cell .jp-InputPrompt").nth(1).click()
    for key in "Shift+Enter", "Control+s", "Control+s", "Shift+Enter":
        older.page.keyboard.press(key)
    older.wait_until(lambda: older.sources()[1] == "newer_work = 1")
    older.wait_for_autosave()
    assert older.stored_sources(HOMEWORK)[1] == "newer_work = 1"
    expect(older.page.locator(".jp-Dialog")).to_have_count(0)
    expect(older.notice()).to_have_count(0)

    newer.type_over(1, "newest_work = 1")
    newer.wait_for_autosave()
    older.type_over(2, "older_work = 2")
    expect(older.notice("hw1 (my copy).ipynb")).to_be_visible(timeout=60_000)
    assert older.sources()[1:3] == ["newest_work = 1", "x = 2"]
    assert older.stored_sources(HOMEWORK)[1:3] == ["newest_work = 1", "x = 2"]
    assert older.stored_sources("homework/hw1 (my copy).ipynb")[2] == "older_work = 2"


def test_the_browser_is_asked_to_keep_the_first_edit(host, student):
    student.context.add_init_script("navigator.storage.persist = async () => window.asked = true")
    lab = student.open(host.address, HOMEWORK)
    lab.command("docmanager:save")
    assert not lab.page.evaluate("window.asked")
    lab.type_over(1, "mine = 1")
    lab.wait_for_autosave()
    assert lab.page.evaluate("window.asked")


HOLD_NEXT_SAVE = """() => {
    const contents = jupyterapp.serviceManager.contents;
    const save = contents.save.bind(contents);
    contents.save = async (...options) => {
        contents.save = save;
        const saved = await save(...options);
        await new Promise(done => window.finishSave = done);
        return saved;
    };
}"""


def test_an_edit_that_is_made_during_a_save_is_saved_too(host, student):
    lab = student.open(host.address, LECTURE)
    lab.run_all()
    lab.wait_for_autosave()
    lab.page.evaluate(HOLD_NEXT_SAVE)
    lab.type_over(1, "first = 1")
    lab.page.wait_for_function("'finishSave' in window")
    lab.type_over(1, "second = 2")
    lab.page.evaluate("finishSave()")
    lab.wait_until(lambda: "second = 2" in lab.stored_sources(LECTURE))
