// JupyterLab's Run All goes to the last cell. Stay at the reader's place, or go to the first error.
const COMMANDS = ["notebook:run-all-cells", "notebook:restart-run-all"];
const DRAWING_TIME = 3000; // ms after the run, in which outputs may still grow

const edges = (widget) => widget.node.getBoundingClientRect();
const nextFrame = () => new Promise(requestAnimationFrame);

// A place is a selected cell, and a function that says how far the view has drifted from it.
function placeIn(notebook) {
  const { top, bottom } = edges(notebook);
  const middle = notebook.widgets.findLast((cell) => edges(cell).top < (top + bottom) / 2);
  if (!middle) return null;
  const before = edges(middle).top;
  return { notebook, selected: notebook.activeCellIndex, drift: () => edges(middle).top - before };
}

// The end of the traceback, where the message is.
function placeOfError(notebook) {
  const selected = notebook.widgets.findIndex(stoppedTheRun);
  const cell = notebook.widgets[selected];
  return cell && { notebook, selected, drift: () => edges(cell).bottom - edges(notebook).bottom };
}

function stoppedTheRun({ model }) {
  const isExpected = model.getMetadata("tags")?.includes("raises-exception");
  return !isExpected && model.outputs?.toJSON().some((output) => output.output_type === "error");
}

// Go to a place, and stay there as outputs vanish and return. JupyterLab's own scroll may come
// late, so only one that follows the run is taken for the reader's.
async function hold({ notebook, selected, drift }, isWanted, isRunning) {
  notebook.activeCellIndex = selected;
  const view = notebook.outerNode;
  let height, offset;
  await nextFrame();
  while (isWanted()) {
    if (view.scrollHeight !== height || isRunning()) view.scrollBy(0, drift());
    else if (view.scrollTop !== offset) return;
    [height, offset] = [view.scrollHeight, view.scrollTop];
    await nextFrame();
  }
}

function activate(app) {
  // The command has moved the selection by the time that it is announced, so look at each input.
  let place;
  function notePlace() {
    const panel = app.shell.currentWidget;
    place = panel?.hasClass("jp-NotebookPanel") ? placeIn(panel.content) : null;
  }
  for (const type of ["pointerdown", "keydown", "wheel"])
    addEventListener(type, notePlace, { capture: true, passive: true });

  app.commands.commandExecuted.connect(async (_, { id, result }) => {
    if (!COMMANDS.includes(id) || !place) return;
    const { notebook } = place;
    let end = Infinity;
    const isRunning = () => end === Infinity;
    function stayAt(here) {
      place = here;
      hold(here, () => place === here && Date.now() < end, isRunning);
    }
    stayAt(place);
    await Promise.allSettled([result]);
    end = Date.now() + DRAWING_TIME;
    const error = notebook.isVisible && notebook.mode !== "edit" && placeOfError(notebook);
    if (error) stayAt(error);
  });
}

export default () => [{ id: "bayesgrid-slides:run-all", autoStart: true, activate }];
