// What jupyterlab-slideshow's settings cannot do: where slides open, and keys for a clicker.
const DECK = "jupyterlab-slideshow:plugin";
const FORWARD = ["PageDown", "ArrowDown", "ArrowRight", " "];
const BACK = ["PageUp", "ArrowUp", "ArrowLeft"];

const presenting = () => document.body.dataset.jpDeckMode === "presenting";

function closeAnswers(notebook) {
  for (const answer of notebook.node.querySelectorAll(".jp-MarkdownCell details"))
    answer.open = false;
}

function goToStart(notebook) {
  notebook.mode = "command";
  notebook.activeCellIndex = 0;
  notebook.deselectAll();
  closeAnswers(notebook);
}

// The slideshow moves one cell at a time, so start from the slide's last or first cell.
function turnSlide(app, notebook, forward) {
  const shown = notebook.widgets.filter((cell) => cell.hasClass("jp-deck-mod-visible"));
  notebook.mode = "command";
  notebook.activeCellIndex = notebook.widgets.indexOf(shown.at(forward ? -1 : 0));
  const [direction, alternate] = forward ? ["down", "forward"] : ["up", "back"];
  app.commands.execute("deck:go", { direction, alternate });
}

// Scroll a slide that is taller than the screen. Returns whether there was more of it to show.
function scrollSlide({ outerNode: view }, forward) {
  const hidden = forward ? view.scrollHeight - view.clientHeight - view.scrollTop : view.scrollTop;
  // Less than this is only a margin.
  if (hidden < 10) return false;
  view.scrollBy(0, (forward ? 0.8 : -0.8) * view.clientHeight);
  return true;
}

// The choice with this letter, if the selected cell is a read-only prediction.
function findChoice(cell, letter) {
  const labels = cell.readOnly ? [...cell.node.querySelectorAll("summary > b")] : [];
  return labels.find((label) => label.textContent === `${letter.toUpperCase()}.`);
}

// Each of these returns whether the key was dealt with, and must be kept from JupyterLab.
function handleSlideKey(app, notebook, event) {
  const [{ key, target }, cell] = [event, notebook.activeCell];
  const forward = FORWARD.includes(key) && !event.shiftKey;
  if (key === "PageDown" || key === "PageUp") {
    if (!scrollSlide(notebook, forward)) turnSlide(app, notebook, forward);
    return true;
  }
  // A link or a click in the margin leaves the focus around the cells, where no key is bound.
  if (target.contains(cell.node.parentElement)) {
    cell.node.focus();
    cell.node.dispatchEvent(new KeyboardEvent("keydown", event));
    return true;
  }
  if (!isOnCells(notebook, target)) return false;
  // Letters and digits would insert, delete and convert cells.
  if (/^\w$/.test(key)) return true;
  if (target.closest(".bg-controls")) return false;
  if (key === "Home") goToStart(notebook);
  if ([...FORWARD, ...BACK].includes(key)) return scrollSlide(notebook, forward);
  // Enter would show a text cell's Markdown, and turn the slides' keys off.
  const opensText = key === "Enter" && cell.model.type === "markdown" && target === cell.node;
  return key === "Home" || opensText;
}

function handleChoiceKey(notebook, { key, target }) {
  const choice = isOnCells(notebook, target) && findChoice(notebook.activeCell, key);
  if (choice) choice.click();
  return Boolean(choice);
}

function isOnCells(notebook, target) {
  return notebook.node.contains(target) && !target.matches(":read-write, select");
}

// The slideshow stores that it is on, and would then open every later notebook as slides.
// Writing past the registry leaves this page's own slides on.
async function neverStoreThatSlidesAreOn(app, registry) {
  const settings = await registry.load(DECK);
  settings.changed.connect(() => {
    const { active, ...rest } = settings.user;
    if (active) app.serviceManager.settings.save(DECK, JSON.stringify(rest, null, 4));
  });
}

function activate(app, registry) {
  neverStoreThatSlidesAreOn(app, registry);
  const notebookPanel = () => {
    const widget = app.shell.currentWidget;
    return widget?.hasClass("jp-NotebookPanel") ? widget : null;
  };

  // Slides open at the selected cell. A lecture that is reached from them opens at its start.
  let presented;
  async function follow() {
    const [before, panel] = [presented, presenting() ? (notebookPanel() ?? presented) : null];
    presented = panel;
    if (!panel || panel === before) return;
    await panel.context.ready;
    if (before) goToStart(panel.content);
    else closeAnswers(panel.content);
  }
  new MutationObserver(follow).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  app.shell.currentChanged?.connect(follow);

  function onKey(event) {
    const notebook = notebookPanel()?.content;
    if (!notebook?.activeCell || event.ctrlKey || event.metaKey || event.altKey) return;
    const isHandled =
      handleChoiceKey(notebook, event) || (presenting() && handleSlideKey(app, notebook, event));
    if (!isHandled) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", onKey, { capture: true });

  function keepTextRendered(event) {
    if (event.target.closest(".jp-Deck .jp-MarkdownCell")) event.stopPropagation();
  }
  addEventListener("dblclick", keepTextRendered, { capture: true });
}

export default (lab) => [
  { id: "bayesgrid-slides:plugin", autoStart: true, requires: [lab.ISettingRegistry], activate },
];
