// Shows the frames that were drawn when the page was built, in place of each still picture.
// picture.js, drag.js and typing.js come before this file, and are the notebook's own.
const BLOCKS_KEPT = 12;

async function decompress(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length); // Uint8Array.from would take half of a step's time
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// The form's control in `row`, in the form that picture.js describes.
function formControl(row, { labels, typed }, moved) {
  const parts = [...row.querySelectorAll("input, select")];
  const readout = row.querySelector(".widget-readout");
  const field = parts[0].form.elements[parts[0].name];
  const property = field.type === "checkbox" ? "checked" : "value";
  const control = {
    position: () => Number(field[property]),
    moveTo(position) {
      field[property] = position;
      moved();
    },
    disabled: () => parts[0].disabled,
    focus: () => parts[0].focus({ preventScroll: true }),
    labels: () => typed,
    writeValue() {
      if (readout) readout.textContent = field.ariaValueText = labels[control.position()];
    },
    disable(grey) {
      for (const part of parts) part.disabled = grey || labels.length < 2;
      if (readout) readout.contentEditable = !control.disabled();
    },
  };
  if (readout) {
    allowTyping(readout, control, control.writeValue);
    field.onpointerup = control.focus; // Safari gives a slider no focus on a click
  }
  return control;
}

async function startExplorer(box) {
  const recording = JSON.parse(document.getElementById(box.dataset.frames).textContent);
  const { stage, paint } = makePicture(box.querySelector(".bg-view"));
  const form = box.querySelector("form");
  const controls = recording.controls.map((each, i) => formControl(form.children[i], each, show));
  const blocks = new Map(); // promises of frames, oldest first
  let latest;

  function block(number) {
    if (!blocks.has(number)) blocks.set(number, decompress(recording.blocks[number]));
    const frames = blocks.get(number);
    if (blocks.size > BLOCKS_KEPT) blocks.delete(blocks.keys().next().value);
    return frames;
  }

  async function show() {
    const index = controls.reduce((sum, c) => sum * c.labels().length + c.position(), 0);
    if (index === latest) return;
    latest = index;
    controls.forEach((control) => control.writeValue());
    const frame = (await block(Math.floor(index / recording.block)))[index % recording.block];
    if (index !== latest) return;
    paint(frame);
    recording.controls.forEach(({ name }, i) => controls[i].disable(frame.grey.includes(name)));
  }

  stage.style.aspectRatio = recording.aspect;
  form.oninput = show;
  form.onsubmit = (event) => event.preventDefault();
  if (recording.drag) allowDrag(stage, controls, () => recording.drag);
  // In a browser too old to get this far, the still picture stays.
  await show();
  box.hidden = false;
}

document.querySelectorAll("[data-frames]").forEach(startExplorer);
