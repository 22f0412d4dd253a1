"""Time the explorers beside bqplot and `interact` + matplotlib, in JupyterLab and Chromium.

All three draw the same picture from the same numbers: a Beta density with its 89% interval
shaded and stated. The kit's explorers draw more, and are held against that same simple picture.
Needs bqplot, playwright and Chromium.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from bayesgrid import explore
from benchmarks.explorers_rig import STOPWATCHES, slow_link
from tests.browser.lab import start_lab

NAMES = [name for name in explore.__all__ if name.islower()]
ROUNDS, MOVES = 4, 6
PAUSE = 150  # ms from one picture to the next key press

SET_UP = """
import random, statistics, time
import bayesgrid as bg, bqplot, ipywidgets, matplotlib.pyplot as plt, numpy as np

x = np.linspace(0, 1, 201)

def numbers(a):
    beta = bg.Beta(a, 4)
    low, high = beta.eti(0.89)
    inside = np.linspace(low, high, 101)
    return beta.pdf(x), inside, beta.pdf(inside), f"89% interval: {low:.3f} to {high:.3f}"

def slider():
    return ipywidgets.FloatSlider(2, min=2, max=52, step=0.01, description="a")

def cost(moves):
    times = []
    for move in moves:
        start = time.process_time()
        move()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)

def interact_cost():
    a = ipywidgets.interactive(plot, a=slider()).children[0]
    return cost(lambda k=k: a.set_trait("value", 3 + k) for k in range(15))

def explorer_cost(name):
    explorer, chance = getattr(bg.explore, name)(), random.Random(0)
    explorer._live._watched = True  # draw and send each frame, as for a browser
    def move():
        explorer._live._sender.forget()
        name = chance.choice(list(choices))
        other = [value for value in choices[name] if value != explorer.values[name]]
        return lambda: explorer.set(**{name: chance.choice(other)})
    choices = {name: values[:: 1 + len(values) // 50] for name, values in explorer.choices.items()}
    opening, times = explorer.values, []
    while len(times) < 100:
        spent = cost([move()])
        try:
            explorer.scene
            times.append(spent)
        except ValueError:  # an impossible setting draws nothing
            explorer.set(**opening)
    return statistics.median(times)
"""
OURS = """
def draw(a):
    y, inside, height, text = numbers(a)
    panel = bg.plot.Panel([bg.plot.Band(inside, height), bg.plot.Curve(x, y)], (0, 1), (0, 14))
    return bg.plot.Scene([panel], alt="A Beta density.", caption=text)

bg.explore.Explorer(draw, {"a": slider()})
"""
BQPLOT = """
scales = {"x": bqplot.LinearScale(min=0, max=1), "y": bqplot.LinearScale(min=0, max=14)}
curve = bqplot.Lines(x=x, y=0 * x, scales=scales)
band = bqplot.Lines(x=x, y=0 * x, scales=scales, fill="bottom", fill_opacities=[0.3])
axes = [bqplot.Axis(scale=scales["x"], label="θ"),
        bqplot.Axis(scale=scales["y"], label="density", orientation="vertical")]
figure = bqplot.Figure(marks=[band, curve], axes=axes, animation_duration=0,
                       layout={"width": "760px", "height": "340px"})
control = slider()

def redraw(_):
    y, inside, height, text = numbers(control.value)
    with band.hold_sync():
        band.x, band.y = inside, height
    curve.y, figure.title = y, text

control.observe(redraw, "value")
redraw(None)
ipywidgets.VBox([figure, control])
"""
INTERACT = """
def plot(a):
    y, inside, height, text = numbers(a)
    _, ax = plt.subplots(figsize=(7.6, 3.4))
    ax.plot(x, y)
    ax.fill_between(inside, height, alpha=0.3)
    ax.set(xlim=(0, 1), ylim=(0, 14), xlabel="θ", ylabel="density", title=text)
    plt.show()

ipywidgets.interact(plot, a=slider());
"""
DESIGNS = {"bayesgrid": OURS, "bqplot": BQPLOT, "interact": INTERACT}
EXPLORER_CELLS = [f"bg.explore.{name}()" for name in NAMES]


def reach_for_slider(notebook, cell):
    """Put the focus on a cell's slider, and let the page come to rest."""
    notebook.page.locator(".jp-Cell").nth(cell).locator(".noUi-handle").focus()
    notebook.page.evaluate("cell => rig.area(cell).scrollIntoView()", cell)
    notebook.page.wait_for_timeout(1000)


def time_steps(page, cell):
    """Times from an arrow key to the next picture."""
    for _ in range(MOVES):
        page.evaluate("cell => rig.armKey(cell)", cell)
        page.keyboard.press("ArrowRight")
        yield page.evaluate("rig.lap")
        page.wait_for_timeout(PAUSE)


def time_jumps(page, cell):
    """The same for moves of 200 steps, each to a frame that was not sent ahead."""
    for _ in range(MOVES):
        yield page.evaluate("cell => rig.jump(cell, 2)", cell)
        page.wait_for_timeout(PAUSE)


def time_first_picture(notebook, cell):
    notebook.page.evaluate("cell => rig.area(cell).scrollIntoView()", cell)
    return median(notebook.page.evaluate(f"rig.firstPicture({cell})") for _ in range(3))


def prepare(notebook):
    notebook.page.evaluate(STOPWATCHES)
    notebook.run(0)
    assert not notebook.complaints(), notebook.complaints()


def measure_latency(lab, port):
    """Times for a step and for a jump. The designs take turns, so noise hits all alike."""
    steps, jumps = defaultdict(list), defaultdict(list)
    with lab.open(lab.write(SET_UP, *DESIGNS.values()), port=port) as notebook:
        prepare(notebook)
        for cell in range(1, 1 + len(DESIGNS)):
            notebook.run(cell)
        for _ in range(ROUNDS):
            for cell, design in enumerate(DESIGNS, start=1):
                reach_for_slider(notebook, cell)
                steps[design] += time_steps(notebook.page, cell)
                if design != "interact":
                    jumps[design] += time_jumps(notebook.page, cell)
    return steps, jumps


def report_latency(lab):
    steps, jumps = measure_latency(lab, lab.port)
    with slow_link(lab.port, round_trip=0.1) as port:
        far_steps, far_jumps = measure_latency(lab, port)
    print("| key press to new picture | bayesgrid, ms | peer | peer, ms | times faster |")
    print("|---|---|---|---|---|")
    for job, times, peer in [
        ("one step, local", steps, "bqplot"),
        ("one step, local", steps, "interact"),
        ("one step, 100 ms round trip", far_steps, "bqplot"),
        ("one step, 100 ms round trip", far_steps, "interact"),
        ("jump, local", jumps, "bqplot"),
        ("jump, 100 ms round trip", far_jumps, "bqplot"),
    ]:
        ours, theirs = median(times["bayesgrid"]), median(times[peer])
        print(f"| {job} | {ours:.0f} | {peer} | {theirs:.0f} | {theirs / ours:.1f} |")


def report_costs(lab):
    print("\n| picture | kernel CPU per frame, ms | share of interact's", end="")
    print(" | first picture, ms | share of interact's |\n|---|---|---|---|---|")
    with lab.open(lab.write(SET_UP, INTERACT, *EXPLORER_CELLS)) as notebook:
        prepare(notebook)
        their_first = time_first_picture(notebook, 1)
        their_cost = notebook.evaluate("interact_cost()")
        print(f"| interact | {their_cost:.1f} | 1 | {their_first:.0f} | 1 |")
        for cell, name in enumerate(NAMES, start=2):
            first = time_first_picture(notebook, cell)
            cost = notebook.evaluate(f"explorer_cost({name!r})")
            print(
                f"| {name} | {cost:.1f} | {cost / their_cost:.3f} "
                f"| {first:.0f} | {first / their_first:.2f} |"
            )


def report_memory(lab):
    print("\n| random slider moves, over all explorers | kernel memory, MB |")
    print("|---|---|")
    chance = random.Random(0)
    with lab.open(lab.write("import bayesgrid as bg, psutil", *EXPLORER_CELLS)) as notebook:
        prepare(notebook)
        notebook.run_all()
        for lap in range(4):
            for cell in range(1, 1 + len(NAMES)) if lap else ():
                shares = [chance.random() for _ in range(56)]
                notebook.page.evaluate("args => rig.wander(...args)", [cell, shares])
            memory = notebook.evaluate("psutil.Process().memory_info().rss")
            print(f"| {lap * 56 * len(NAMES):,} | {memory / 1e6:.0f} |")


if __name__ == "__main__":
    with start_lab() as lab:
        report_latency(lab)
        report_costs(lab)
        report_memory(lab)
