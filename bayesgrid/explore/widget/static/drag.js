// Moves a control to whichever of its values lies nearest the pointer.
function allowDrag(stage, controls, plan, ask, focus) {
  const { axis, panel, control } = plan().drag;
  let dragging = false;

  // The pointer's place on the axis, in the data's units. A drag must start on its panel.
  function pointed(event) {
    const axes = stage.querySelector(`[data-panel="${panel}"]`);
    if (!axes || controls[control].get("disabled")) return null;
    const numbers = (name) => axes.dataset[name].split(" ").map(Number);
    const [[, , width, height], [low, high]] = [numbers("box"), numbers(`${axis}lim`)];
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      axes.getScreenCTM().inverse(),
    );
    const share = { x: point.x / width, y: 1 - point.y / height };
    const outside = Object.values(share).some((part) => part < -0.05 || part > 1.05);
    return outside && !dragging ? null : low + share[axis] * (high - low);
  }

  stage.dataset.drag = axis;
  stage.onpointerenter = () => ask(control);
  stage.onpointerup = stage.onpointercancel = () => {
    if (dragging) focus(control);
    dragging = false;
  };
  stage.onpointerdown = (event) => {
    dragging = event.button === 0 && pointed(event) !== null;
    if (dragging) stage.setPointerCapture(event.pointerId);
    stage.onpointermove(event);
  };
  stage.onpointermove = (event) => {
    const at = pointed(event);
    stage.classList.toggle("bg-grab", at !== null);
    if (!dragging || at === null) return;
    moveTo(controls[control], plan().controls[control], nearest(plan().drag.stops, at));
  };
}
