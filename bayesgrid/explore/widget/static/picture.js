// Fills `el` with a picture and its sentence. Notebooks and handouts both use this file,
// drag.js and typing.js. To those, a control is an object with these functions:
// position(), moveTo(position), disabled(), focus() and labels().
function makePicture(el) {
  el.innerHTML = `<div class="bg-stage"><div class="bg-picture"></div>
    <p class="bg-problem" role="alert"></p></div><p class="bg-caption" aria-live="polite"></p>`;
  const [stage, picture, problem, caption] = el.querySelectorAll("div, p");

  function paint(frame) {
    if (el.dataset.key === frame.key) return;
    el.dataset.key = frame.key;
    if (frame.svg) picture.innerHTML = frame.svg;
    picture.ariaHidden = !frame.svg;
    problem.textContent = frame.problem ?? "";
    caption.textContent = frame.caption ?? "";
  }

  return { stage, paint };
}

// The index of the number nearest to `target`, or -1 if there is none.
function nearest(numbers, target) {
  const distances = numbers.map((number) => Math.abs(number - target));
  return distances.indexOf(distances.reduce((least, d) => (d < least ? d : least), Number.MAX_VALUE));
}
