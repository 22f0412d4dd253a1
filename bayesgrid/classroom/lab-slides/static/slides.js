// A JupyterLab extension that adds to jupyterlab-slideshow what its settings cannot:
// where the slides open, keys for a clicker, and keeping the keyboard on the slide.
(() => {
  const presenting = () => document.body.dataset.jpDeckMode === "presenting";

  // Run All Cells leaves the last cell selected, and the lecture should then open at its start.
  async function openSlides(panel) {
    await panel.context.ready;
    await panel.revealed;
    const notebook = panel.content;
    if (notebook.activeCellIndex === notebook.widgets.length - 1) notebook.activeCellIndex = 0;
    notebook.deselectAll();
  }

  // The slideshow moves one cell at a time, so start from the slide's last or first cell.
  function turnSlide(app, notebook, forward) {
    const shown = notebook.widgets.filter((cell) => cell.hasClass("jp-deck-mod-visible"));
    notebook.mode = "command";
    notebook.activeCellIndex = notebook.widgets.indexOf(shown.at(forward ? -1 : 0));
    const [direction, alternate] = forward ? ["down", "forward"] : ["up", "back"];
    app.commands.execute("deck:go", { direction, alternate });
  }

  // The choice with this letter, if the selected cell is a read-only prediction.
  function findChoice(cell, letter) {
    const labels = cell.readOnly ? [...cell.node.querySelectorAll("summary > b")] : [];
    return labels.find((label) => label.textContent === `${letter.toUpperCase()}.`);
  }

  // Returns whether the key was dealt with, and must be kept from JupyterLab's own shortcuts.
  function handleKey(app, notebook, event) {
    const [{ key, target }, cell] = [event, notebook.activeCell];
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (presenting() && (key === "PageDown" || key === "PageUp")) {
      turnSlide(app, notebook, key === "PageDown");
      return true;
    }
    // A link or a click in the margin leaves the focus around the cells, where no key is bound.
    if (presenting() && target.contains(cell.node.parentElement)) {
      cell.node.focus();
      cell.node.dispatchEvent(new KeyboardEvent("keydown", event));
      return true;
    }
    if (!notebook.node.contains(target) || target.matches(":read-write, select")) return false;
    // Enter would put even a read-only cell into edit mode, in which the slides' keys are off.
    if (key === "Enter") return presenting() && cell.readOnly && target === cell.node;
    if (!/^\w$/.test(key)) return false;
    const choice = findChoice(cell, key);
    choice?.click();
    // Letters and digits would insert, delete and convert cells.
    return presenting() || Boolean(choice);
  }

  function activate(app) {
    const notebookPanel = () => {
      const widget = app.shell.currentWidget;
      return widget?.hasClass("jp-NotebookPanel") ? widget : null;
    };

    const open = () => presenting() && notebookPanel() && openSlides(notebookPanel());
    new MutationObserver(open).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
    app.shell.currentChanged?.connect(open);

    const onKey = (event) => {
      const notebook = notebookPanel()?.content;
      if (!notebook?.activeCell || !handleKey(app, notebook, event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    window.addEventListener("keydown", onKey, { capture: true });
  }

  // The form in which JupyterLab loads a prebuilt extension. This file needs no build step.
  const plugin = { id: "bayesgrid-slides:plugin", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["bayesgrid-slides"] = { init() {}, get: async () => () => plugin };
})();
