// A file that is open in two tabs. The one that is behind shows what the other saved, and
// any edits of its own go to a copy. drive.js finds the conflict.

// JupyterLab marks a document as saved when a save ends, even if it changed during that save.
// Autosave would then pass over the change.
function saveLateChanges({ model, saveState }) {
  let isChanged = false;
  model.contentChanged.connect(() => (isChanged = true));
  saveState.connect((_, state) => {
    if (state === "started") isChanged = false;
    if (state === "completed" && isChanged) model.dirty = true;
  });
}

export default (lab) => {
  function activate(app, drive, opener) {
    const contexts = new Set();
    opener.opened.connect((_, { context }) => {
      if (!context || contexts.has(context)) return;
      contexts.add(context);
      saveLateChanges(context);
      context.disposed.connect(() => {
        contexts.delete(context);
        drive.opened.delete(context.path);
      });
    });

    const find = (path) => [...contexts].find((context) => context.path === path);
    drive.shown = (path) => find(path)?.model.cells && { content: find(path).model.toJSON() };
    drive.onConflict = async (path, copy) => {
      await find(path)?.revert();
      if (!copy) return;
      const message = `This is now the version that another tab saved. Yours is “${copy}”.`;
      lab.Notification.warning(message, { autoClose: false });
    };

    async function catchUp() {
      for (const context of contexts)
        if (context.isReady && (await drive.isBehind(context.path))) context.save();
    }

    // A hidden tab's timers may stop, and its autosave with them.
    function saveAll() {
      for (const context of contexts) if (context.model.dirty) context.save();
    }

    const otherTabs = new BroadcastChannel(`bayesgrid ${lab.PageConfig.getBaseUrl()}`);
    otherTabs.onmessage = () => document.hidden || catchUp();
    drive.fileChanged.connect(() => otherTabs.postMessage("changed"));
    document.addEventListener("visibilitychange", () => (document.hidden ? saveAll() : catchUp()));
  }

  const requires = [lab.IDefaultDrive, lab.IDocumentWidgetOpener];
  return [{ id: "bayesgrid-site:tabs", autoStart: true, requires, activate }];
};
