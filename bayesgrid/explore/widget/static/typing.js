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

// The position of the label nearest to what was typed, or -1 if that means nothing.
function typedPosition(text, labels) {
  const named = labels.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase());
  if (named >= 0) return named;
  const stops = labels.map(readNumber);
  const hasUnit = (unit) => stops.some((stop) => stop.unit === unit);
  let { number, unit } = readNumber(text);
  if (unit === "" && hasUnit("%") && number <= 1) number *= 100;
  else if (unit === "%" && !hasUnit("%")) number /= 100;
  else if (unit && !hasUnit(unit)) return -1;
  const numbers = stops.map((stop) => stop.number);
  return nearest(numbers, number);
}

// Lets the number beside a slider be typed. Enter or a click elsewhere takes it; Esc does not.
// `rewrite` puts the slider's own value back in the readout.
function allowTyping(readout, control, rewrite) {
  let edited = false;
  readout.spellcheck = false;
  readout.onfocus = () => edited || getSelection().selectAllChildren(readout);
  // A click would put the caret in the number, in place of selecting all of it.
  readout.onmousedown = (event) => {
    if (edited) return;
    event.preventDefault();
    readout.focus();
  };
  readout.oninput = () => (edited = true);
  readout.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key === "Escape") edited = false;
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    control.focus();
  };
  readout.onblur = () => {
    const position = edited ? typedPosition(readout.textContent, control.labels()) : -1;
    if (position >= 0) control.moveTo(position);
    edited = false;
    getSelection().removeAllRanges();
    rewrite();
  };
}
