const controlRows = (el) => [...(el.parentElement?.querySelectorAll(".bg-controls > *") ?? [])];

// The `i`th ipywidgets control, in the form that picture.js describes.
function widgetControl(el, model, i, plan) {
  const described = () => plan().controls[i];
  const valueAt = (position) => described().origin + described().step * position;
  return {
    model,
    position: () => Math.round((model.get(described().trait) - valueAt(0)) / described().step),
    moveTo(position) {
      model.set(described().trait, valueAt(position));
      model.save_changes();
    },
    disabled: () => model.get("disabled"),
    focus: () => controlRows(el)[i].querySelector(".noUi-handle")?.focus({ preventScroll: true }),
    labels: () =>
      described().labels ?? Array.from({ length: described().count }, (_, k) => `${valueAt(k)}`),
  };
}

// Keeps from JupyterLab's shortcuts the keys that a control needs, and leaves it the others,
// such as Shift+Enter and Space. JupyterLite reads keys before the control does.
function suppressShortcuts({ target, key, shiftKey, ctrlKey, metaKey }) {
  if (!target.closest?.(".bg-controls")) return;
  const moves = !shiftKey && /^(Arrow|Home|End|Page|Enter)/.test(key);
  const needed = !ctrlKey && !metaKey && (moves || target.isContentEditable);
  target.toggleAttribute("data-lm-suppress-shortcuts", needed);
}

// Follows the stock controls that stand beside the view, and names them for screen readers.
// Frames are asked for only once the pointer or the focus reaches one, so Run All sends none.
function watchControls(el, controls, plan, moved, ask) {
  const label = () =>
    controlRows(el).forEach((row, i) => {
      const handle = row.querySelector(".noUi-handle") ?? {};
      handle.ariaLabel = controls[i].model.get("description");
      handle.ariaValueText = row.querySelector(".widget-readout")?.textContent;
      handle.ariaDisabled = controls[i].disabled();
      for (const button of row.querySelectorAll("button"))
        button.ariaPressed = button.matches(".mod-active");
    });
  const changed = () => {
    moved();
    requestAnimationFrame(label);
  };

  function prepareSlider(row, control) {
    // After a drag, the arrow keys move the same slider.
    row.querySelector(".slider-container").onpointerdown = () => setTimeout(control.focus);
    const readout = row.querySelector(".widget-readout");
    allowTyping(readout, control, () => {
      // Hide the text from ipywidgets' own parser, then have the slider write its value again.
      readout.textContent = "";
      setTimeout(() => control.model.trigger("change", control.model, {}));
    });
  }

  const onPage = new ResizeObserver(() => {
    el.parentElement?.style.setProperty("--bg-readout", `${plan().readout}ch`);
    label();
    controlRows(el).forEach((row, i) => {
      row.onpointerenter = () => ask(i);
      if (row.querySelector(".slider-container")) prepareSlider(row, controls[i]);
      for (const part of row.querySelectorAll(".noUi-handle, button, input, select"))
        part.onfocus = () => ask(i);
    });
  });
  onPage.observe(el);
  const onKey = (event) => suppressShortcuts(event);
  window.addEventListener("keydown", onKey, { capture: true });
  // The plain "change" event is lost whenever a slider's own view sets the value again.
  const events = "change:value change:index change:disabled";
  controls.forEach(({ model }) => model.on(events, changed));
  return () => {
    onPage.disconnect();
    window.removeEventListener("keydown", onKey, { capture: true });
    controls.forEach(({ model }) => model.off(events, changed));
  };
}
