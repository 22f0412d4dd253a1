const KERNEL_GONE = `<p class="bg-gone" role="alert" hidden>
  <b>The kernel is not answering.</b> Unless a cell is still running, it has stopped. Restart
  it (on Binder, download your work and launch again), then run the cells from the top.</p>`;

// Shows the frame that matches the controls. Python draws every frame, and sends many ahead.
async function render({ model, el }) {
  const { stage, paint } = makePicture(el);
  stage.insertAdjacentHTML("beforeend", KERNEL_GONE);
  const gone = stage.lastElementChild;
  const plan = () => model.get("plan");
  const models = await Promise.all(
    plan().controls.map((c) => model.widget_manager.get_model(c.id)),
  );
  const controls = models.map((each, i) => widgetControl(el, each, i, plan));
  const key = () => controls.map((control) => control.position()).join();
  const frames = new Map(); // oldest first
  const passed = new Set(); // settings that went by before their frames came
  let fresh, heard, retry, silence;

  function show() {
    const frame = frames.get(key());
    el.classList.toggle("bg-waiting", !frame);
    if (frame) {
      paint(frame);
      passed.clear();
      retry = clearInterval(retry);
    } else {
      // The kernel sends the frame unasked once the control's new value reaches it.
      passed.add(key());
      retry ??= setInterval(() => silence || ask(), 500);
    }
  }

  function ask(near) {
    silence ??= setTimeout(() => (gone.hidden = false), 3000);
    try {
      model.send({ fresh, near, missing: frames.has(key()) ? null : key() });
      fresh = false;
    } catch {
      gone.hidden = false;
    }
  }

  function receive(batch) {
    [heard, silence, gone.hidden] = [Date.now(), clearTimeout(silence), true];
    for (const frame of batch) {
      frames.delete(frame.key);
      frames.set(frame.key, frame);
    }
    while (frames.size > plan().kept) frames.delete(frames.keys().next().value);
    if (!frames.has(key())) batch.filter((frame) => passed.has(frame.key)).forEach(paint);
    show();
  }

  function moved() {
    show();
    if (fresh || (!silence && Date.now() - heard > 5000)) ask();
  }

  function start() {
    [fresh, el.dataset.key, stage.style.aspectRatio] = [true, "", plan().aspect];
    frames.clear();
    paint(plan().first);
    receive([plan().first]);
    if (!frames.has(key())) ask();
  }

  start();
  model.on("change:plan", start);
  model.on("msg:custom", receive);
  model.on("comm_live_update", () => (gone.hidden = models[0].comm_live));
  const stopWatching = watchControls(el, controls, plan, moved, ask);
  if (plan().drag) allowDrag(stage, controls, () => plan().drag, ask);
  return () => {
    stopWatching();
    clearInterval(retry);
  };
}

export default { render };
