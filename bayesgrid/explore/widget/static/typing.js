// Reads "0.75", "0,75", "3/4", "1,000", "89%" or "2×" as a number and its unit.
function readNumber(text) {
  const plain = text.trim().toLowerCase().replaceAll("−", "-").replace(/[x*]$/, "×");
  const grouped = plain.replace(/^[+-]?[1-9]\d{0,2}([,\s]\d{3})+(?!\d)/, (digits) =>
    digits.replace(/[,\s]/g, ""),
  );
  const pattern = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?:\s*\/\s*(\d+))?\s*(\D*)$/;
  const [, top, bottom = 1, unit] = grouped.replace(",", ".").match(pattern) ?? [];
  return { number: top / bottom, unit };
}

// The slider's position nearest to what was typed, or -1 if that means nothing.
function typedPosition(text, control, { origin, step, count }) {
  const labels = control.get("_options_labels") ?? [];
  const named = labels.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase());
  if (named >= 0) return named;
  const stops = labels.length
    ? labels.map(readNumber)
    : Array.from({ length: count }, (_, i) => ({ number: origin + step * i, unit: "" }));
  const hasUnit = (unit) => stops.some((stop) => stop.unit === unit);
  let { number, unit } = readNumber(text);
  if (unit === "" && hasUnit("%") && number <= 1) number *= 100;
  else if (unit === "%" && !hasUnit("%")) number /= 100;
  else if (unit && !hasUnit(unit)) return -1;
  const numbers = stops.map((stop) => stop.number);
  return nearest(numbers, number);
}

// Lets the number beside a slider be typed. Enter or a click elsewhere takes it; Esc does not.
function allowTyping(row, control, positions) {
  const readout = row.querySelector(".widget-readout");
  let edited = false;
  readout.spellcheck = false;
  readout.onclick = () => edited || getSelection().selectAllChildren(readout);
  readout.oninput = () => (edited = true);
  readout.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key === "Escape") edited = false;
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    focusSlider(row);
  };
  readout.onblur = () => {
    const position = edited ? typedPosition(readout.textContent, control, positions()) : -1;
    if (position >= 0) moveTo(control, positions(), position);
    edited = false;
    // Hide the text from ipywidgets' own parser, then have the slider write its value again.
    readout.textContent = "";
    getSelection().removeAllRanges();
    setTimeout(() => control.trigger("change", control, {}));
  };
}
