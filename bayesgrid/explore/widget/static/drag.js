// Moves a control to whichever of its values lies nearest the pointer.
// `onNear` is given the index of the control that a press would move.
function allowDrag(stage, controls, drag, onNear = () => {}) {
  const { axis, panel } = drag();
  let dragging = false;
  let handle = 0; // the one being dragged, or else the one nearest the pointer
  let positionBefore;
  const index = () => drag().handles[handle].control;
  const control = () => controls[index()];

  function takeNearestHandle(at) {
    const places = drag().handles.map(({ control, stops }) => stops[controls[control].position()]);
    if (nearest(places, at) === handle) return;
    handle = nearest(places, at);
    onNear(index());
  }

  // The pointer's place on the axis, in the data's units. A drag must start on its panel.
  function pointed(event) {
    const axes = stage.querySelector(`[data-panel="${panel}"]`);
    if (!axes || drag().handles.every(({ control }) => controls[control].disabled())) return null;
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
  stage.onpointerenter = () => onNear(index());
  stage.onpointerdown = (event) => {
    const at = pointed(event);
    if (at !== null) takeNearestHandle(at);
    dragging = event.button === 0 && at !== null && !control().disabled();
    if (dragging) stage.setPointerCapture(event.pointerId);
    positionBefore = control().position();
    stage.onpointermove(event);
  };
  stage.onpointermove = (event) => {
    const at = pointed(event);
    stage.classList.toggle("bg-grab", at !== null);
    if (at === null) return;
    if (!dragging) return takeNearestHandle(at);
    control().moveTo(nearest(drag().handles[handle].stops, at));
  };
  stage.onpointerup = () => {
    if (dragging) control().focus();
    dragging = false;
  };
  // The browser cancels a touch that turns out to be a scroll.
  stage.onpointercancel = () => {
    if (dragging) control().moveTo(positionBefore);
    dragging = false;
  };
}
