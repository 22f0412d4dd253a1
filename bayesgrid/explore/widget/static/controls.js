const controlRows = (el) => [...(el.parentElement?.querySelectorAll(".bg-controls > *") ?? [])];
const focusSlider = (row) => row.querySelector(".noUi-handle")?.focus({ preventScroll: true });

// The index of the number nearest to `target`, or -1 if there is none.
function nearest(numbers, target) {
  const distances = numbers.map((number) => Math.abs(number - target));
  return distances.indexOf(distances.reduce((least, d) => (d < least ? d : least), Number.MAX_VALUE));
}

function moveTo(control, { trait, origin, step }, position) {
  control.set(trait, origin + step * position);
  control.save_changes();
}

// Follows the stock controls that stand beside the view, and names them for screen readers.
// Frames are asked for only once the pointer or the focus reaches one, so Run All sends none.
function watchControls(el, controls, plan, moved, ask) {
  const label = () =>
    controlRows(el).forEach((row, i) => {
      const handle = row.querySelector(".noUi-handle") ?? {};
      handle.ariaLabel = controls[i].get("description");
      handle.ariaValueText = row.querySelector(".widget-readout")?.textContent;
      handle.ariaDisabled = controls[i].get("disabled");
      for (const button of row.querySelectorAll("button"))
        button.ariaPressed = button.matches(".mod-active");
    });
  const changed = () => {
    moved();
    requestAnimationFrame(label);
  };
  const onPage = new ResizeObserver(() => {
    el.parentElement?.style.setProperty("--bg-readout", `${plan().readout}ch`);
    label();
    controlRows(el).forEach((row, i) => {
      row.onpointerenter = () => ask(i);
      // After a drag, the arrow keys move the same slider.
      const track = row.querySelector(".slider-container");
      if (track) {
        track.onpointerdown = () => setTimeout(focusSlider, 0, row);
        allowTyping(row, controls[i], () => plan().controls[i]);
      }
      // Enter presses a button; JupyterLab would take it for "edit this cell".
      row.onkeydown = (event) => {
        if (event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey))
          event.stopPropagation();
      };
      for (const part of row.querySelectorAll(".noUi-handle, button, input, select"))
        part.onfocus = () => ask(i);
    });
  });
  onPage.observe(el);
  // The plain "change" event is lost whenever a slider's own view sets the value again.
  const events = "change:value change:index change:disabled";
  controls.forEach((control) => control.on(events, changed));
  return () => {
    onPage.disconnect();
    controls.forEach((control) => control.off(events, changed));
  };
}
