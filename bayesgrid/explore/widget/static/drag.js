// Moves a control to whichever of its values lies nearest the pointer.
function allowDrag(stage, controls, plan, ask, focus) {
  const { axis, panel } = plan().drag;
  let dragging = false;
  let handle = 0; // the one being dragged, or else the one nearest the pointer
  const control = () => plan().drag.handles[handle].control;

  function takeNearestHandle(at) {
    const places = plan().drag.handles.map(({ control, stops }) => {
      const { trait, origin, step } = plan().controls[control];
      return stops[Math.round((controls[control].get(trait) - origin) / step)];
    });
    if (nearest(places, at) === handle) return;
    handle = nearest(places, at);
    ask(control());
  }

  // The pointer's place on the axis, in the data's units. A drag must start on its panel.
  function pointed(event) {
    const axes = stage.querySelector(`[data-panel="${panel}"]`);
    const disabled = ({ control }) => controls[control].get("disabled");
    if (!axes || plan().drag.handles.every(disabled)) return null;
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
  stage.onpointerenter = () => ask(control());
  stage.onpointerup = stage.onpointercancel = () => {
    if (dragging) focus(control());
    dragging = false;
  };
  stage.onpointerdown = (event) => {
    const at = pointed(event);
    if (at !== null) takeNearestHandle(at);
    dragging = event.button === 0 && at !== null && !controls[control()].get("disabled");
    if (dragging) stage.setPointerCapture(event.pointerId);
    stage.onpointermove(event);
  };
  stage.onpointermove = (event) => {
    const at = pointed(event);
    stage.classList.toggle("bg-grab", at !== null);
    if (at === null) return;
    if (!dragging) return takeNearestHandle(at);
    const { stops } = plan().drag.handles[handle];
    moveTo(controls[control()], plan().controls[control()], nearest(stops, at));
  };
}
