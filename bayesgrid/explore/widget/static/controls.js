// Follows the stock controls that stand beside the view, and names them for screen readers.
// Frames are asked for only once the pointer or the focus reaches one, so Run All sends none.
function watchControls(el, controls, plan, moved, ask) {
  const rows = () => [...(el.parentElement?.querySelectorAll(".bg-controls > *") ?? [])];
  const label = () =>
    rows().forEach((row, i) => {
      const handle = row.querySelector(".noUi-handle") ?? {};
      handle.ariaLabel = controls[i].get("description");
      handle.ariaValueText = row.querySelector(".widget-readout")?.textContent;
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
    rows().forEach((row, i) => {
      row.onpointerenter = () => ask(i);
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
  const events = "change:value change:index";
  controls.forEach((control) => control.on(events, changed));
  return () => {
    onPage.disconnect();
    controls.forEach((control) => control.off(events, changed));
  };
}
