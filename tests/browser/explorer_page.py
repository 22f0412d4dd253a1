"""One explorer on the page, worked as a student would."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


class ExplorerPage:
    def __init__(self, notebook, index=0):
        self.page = notebook.page
        self.box = self.page.locator(".bg-explorer").nth(index)
        self.view = self.box.locator(".bg-view")
        self.picture = self.box.locator(".bg-picture > svg")
        self.caption = self.box.locator(".bg-caption")
        self.problem = self.box.locator(".bg-problem")
        self.gone = self.box.locator(".bg-gone")
        self.picture.wait_for(state="attached")

    @property
    def height(self):
        return self.box.bounding_box()["height"]

    def slider(self, label):
        return self.box.get_by_role("slider", name=label, exact=True)

    def readout(self, label):
        row = self.box.locator(".widget-slider", has=self.page.get_by_label(label, exact=True))
        return row.locator(".widget-readout")

    def type(self, label, text, then="Enter"):
        """Click the number beside a slider, and type over it."""
        self.readout(label).click()
        self.page.keyboard.type(text)
        if then:
            self.page.keyboard.press(then)

    def wait_until_settled(self):
        expect(self.box.locator(".bg-waiting")).to_have_count(0)

    def pixels(self, points):
        """Locate points given as shares of the first panel, from its bottom left corner."""
        self.view.scroll_into_view_if_needed()
        place = """(view, [x, y]) => {
            const axes = view.querySelector("[data-panel]");
            const [, , width, height] = axes.dataset.box.split(" ");
            const point = new DOMPoint(x * width, (1 - y) * height);
            return point.matrixTransform(axes.getScreenCTM()).toJSON();
        }"""
        return [self.view.evaluate(place, point) for point in points]

    def drag(self, *points):
        """Drag the mouse through points of the first panel."""
        for index, pixel in enumerate(self.pixels(points)):
            self.page.mouse.move(pixel["x"], pixel["y"])
            if index == 0:
                self.page.mouse.down()
        self.page.mouse.up()

    def try_every_control(self):
        """Take each slider to both ends and press each button, checking the frame each time."""
        self.box.scroll_into_view_if_needed()
        height, frames = self.height, set()

        def check():
            self.wait_until_settled()
            expect(self.problem).not_to_contain_text("The picture failed")
            assert self.caption.inner_text() or self.problem.inner_text()
            assert self.caption.evaluate("p => p.scrollHeight <= p.clientHeight")
            assert self.height == pytest.approx(height, abs=0.1)
            return self.view.get_attribute("data-key")

        # The first button comes last, since another may disable a slider.
        for button in reversed(self.box.get_by_role("button").all()):
            button.click()
            frames.add(check())
        assert len(frames) == self.box.get_by_role("button").count()
        for slider in self.box.get_by_role("slider").all():
            expect(slider).to_be_enabled()
            assert slider.get_attribute("aria-label")
            slider.press("Home")
            at_start = check()
            slider.press("End")
            assert check() != at_start
        expect(self.gone).to_be_hidden()
