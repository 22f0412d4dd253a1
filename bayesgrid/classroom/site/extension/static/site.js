// A JupyterLite extension for two things that have no setting.
(() => {
  // On a phone, the file list and sidebars would leave the notebook no room.
  // JupyterLite shows the file list once it has opened the notebook, so this waits for that.
  function fitPhone(app) {
    async function fit(_, { id, result }) {
      if (id !== "docmanager:show-in-file-browser") return;
      app.commands.commandExecuted.disconnect(fit);
      await Promise.all([result, app.restored]);
      app.shell.mode = "single-document";
      app.shell.collapseLeft();
      // Otherwise the toolbar's second row lies over the notebook.
      const style = "<style>.jp-NotebookPanel-toolbar {overflow: hidden !important}</style>";
      document.head.insertAdjacentHTML("beforeend", style);
      for (const side of ["left", "right"])
        if (app.shell.isSideTabBarVisible(side)) app.shell.toggleSideTabBarVisibility(side);
    }
    if (innerWidth <= 760) app.commands.commandExecuted.connect(fit);
  }

  // Until the kernel's own code has been fetched, Run All only clears the outputs.
  function repeatEarlyRunAll(app) {
    app.commands.commandExecuted.connect(async (_, { id }) => {
      const panel = app.shell.currentWidget;
      const context = panel?.sessionContext;
      if (id !== "notebook:run-all-cells" || !context || context.isReady || context.session) return;
      await context.ready;
      if (panel === app.shell.currentWidget) app.commands.execute(id);
    });
  }

  function activate(app) {
    fitPhone(app);
    repeatEarlyRunAll(app);
  }

  const plugin = { id: "bayesgrid-site:plugin", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["bayesgrid-site"] = { init() {}, get: async () => () => plugin };
})();
