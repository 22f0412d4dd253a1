"""Instruments for explorers.py: a slow link, and stopwatches that run inside the page."""

import asyncio
import contextlib
import threading

# A picture has changed when its SVG or image has; the watch stops once that has been painted.
STOPWATCHES = """() => {
    const area = index => jupyterapp.shell.currentWidget.content.widgets[index].outputArea.node;
    const look = node => node.querySelector(".bg-picture > svg, .bqplot path.line[d], img");
    const painted = () => new Promise(done => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => done(performance.now());
        channel.port2.postMessage(0);
    }));
    const state = picture => picture?.getAttribute("d") ?? picture;
    const newPicture = async node => {
        const before = state(look(node));
        await new Promise(done => new MutationObserver((_, observer) => {
            if (look(node) && state(look(node)) !== before) done(observer.disconnect());
        }).observe(node, {subtree: true, childList: true, attributes: true}));
        await look(node).decode?.().catch(() => {});
        return painted();
    };
    window.rig = {
        area,
        armKey(index) {
            const pressed = new Promise(done =>
                addEventListener("keydown", e => done(e.timeStamp), {capture: true, once: true}));
            rig.lap = Promise.all([pressed, newPicture(area(index))]).then(([a, b]) => b - a);
        },
        async jump(index, distance) {
            const slider = area(index).querySelector(".noUi-target").noUiSlider;
            const [start, end] = [performance.now(), newPicture(area(index))];
            slider.set(slider.get() + distance);
            if (area(index).querySelector(".bg-view:not(.bg-waiting)"))
                throw Error("This frame had been sent ahead.");
            return await end - start;
        },
        async firstPicture(index) {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            await jupyterapp.commands.execute("notebook:clear-cell-output");
            const [start, end] = [performance.now(), newPicture(area(index))];
            await jupyterapp.commands.execute("notebook:run-cell");
            return await end - start;
        },
        async wander(index, shares) {
            const sliders = [...area(index).querySelectorAll(".noUi-target")];
            for (const [move, share] of shares.entries()) {
                const slider = sliders[move % sliders.length].noUiSlider;
                const {min, max} = slider.options.range;
                slider.set(min + share * (max - min));
                do await new Promise(done => setTimeout(done, 2));
                while (area(index).querySelector(".bg-waiting"));
            }
        },
    };
}"""


@contextlib.contextmanager
def slow_link(port, round_trip):
    """Yield a loopback port that leads to `port` and adds `round_trip` seconds."""

    async def carry(reader, writer):
        try:
            with contextlib.suppress(ConnectionError):
                while chunk := await reader.read(2**20):
                    loop.call_later(round_trip / 2, deliver, writer, chunk)
        finally:
            loop.call_later(round_trip / 2, writer.close)

    def deliver(writer, chunk):
        if not writer.is_closing():
            writer.write(chunk)

    async def connect(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(near_reader, far_writer), carry(far_reader, near_writer))

    def run(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = run(asyncio.start_server(connect, "127.0.0.1", 0))
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
