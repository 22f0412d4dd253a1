// What a student sees while Python starts, when it fails, and when it cannot be interrupted.
const SLOW_START = 90_000; // ms
const SLOW = "Python is still starting. If your connection dropped, reload. Your work is kept.";
const FAILED =
  "Python stopped, or could not be downloaded. Check your connection, then reload. " +
  "Your work is kept.";
const NO_INTERRUPT = "Here a running cell cannot be interrupted. Restart Python to stop it.";

export default (lab) => {
  const { Notification } = lab;

  function tell(message, label, callback) {
    const shown = Notification.manager.notifications.find((each) => each.message === message);
    const options = { actions: [{ label, callback }], autoClose: false };
    return shown?.id ?? Notification.warning(message, options);
  }

  // JupyterLab's own executor drops a cell that is run before the kernel has been created.
  async function runCell(options) {
    const { cell, sessionContext } = options;
    if (cell.model.type === "code" && sessionContext && !sessionContext.isReady) {
      cell.model.executionState = "running";
      await sessionContext.initialize();
    }
    return lab.runCell(options);
  }

  function activate(app, notebooks, logs) {
    async function reload() {
      await app.commands.execute("docmanager:save-all");
      location.reload();
    }

    // The kernel reports a failed download or a crash only to its log.
    function onLog({ outputAreaModel: entries }, change) {
      if (change === "append" && entries.get(entries.length - 1).level === "critical")
        tell(FAILED, "Reload", reload);
    }
    logs.registryChanged.connect(() => {
      for (const log of logs.getLoggers()) log.contentChanged.connect(onLog);
    });

    // A download that stalls reports nothing.
    notebooks.widgetAdded.connect(async (_, { sessionContext }) => {
      let notice;
      const timer = setTimeout(() => (notice = tell(SLOW, "Reload", reload)), SLOW_START);
      function stop() {
        clearTimeout(timer);
        if (notice) Notification.dismiss(notice);
      }
      sessionContext.statusChanged.connect((_, status) => status === "idle" && stop());
      sessionContext.disposed.connect(stop);
    });

    app.commands.commandExecuted.connect((_, { id }) => {
      if (id !== "notebook:interrupt-kernel") return;
      tell(NO_INTERRUPT, "Restart", () => app.commands.execute("notebook:restart-kernel"));
    });
  }

  return [
    {
      id: "bayesgrid-site:cell-executor",
      autoStart: true,
      provides: lab.INotebookCellExecutor,
      activate: () => ({ runCell }),
    },
    {
      id: "bayesgrid-site:python",
      autoStart: true,
      requires: [lab.INotebookTracker, lab.ILoggerRegistry],
      activate,
    },
  ];
};
