// The notice that an open notebook has been corrected, and File > Get a Fresh Copy.
export default (lab) => {
  const { Notification } = lab;

  function activate(app, drive, notebooks) {
    async function getFreshCopy(panel) {
      app.shell.activateById(panel.id);
      try {
        await app.commands.execute("docmanager:save-all");
        await drive.replaceWithPublished(panel.context.path);
      } catch (error) {
        return lab.showErrorMessage("No Fresh Copy", error);
      }
      // A new notebook may need the new kit, which only a new page starts.
      await panel.context.revert();
      location.reload();
    }

    app.commands.addCommand("bayesgrid:fresh-copy", {
      label: "Get a Fresh Copy",
      isEnabled: () => notebooks.has(app.shell.currentWidget),
      execute: () => getFreshCopy(app.shell.currentWidget),
    });

    notebooks.widgetAdded.connect(async (_, panel) => {
      const { context } = panel;
      let notice;
      const dismiss = () => notice && Notification.dismiss(notice);

      async function check() {
        if (document.hidden) return;
        const isCorrected = await drive.isCorrected(context.path, context.model.toJSON());
        if (!isCorrected || panel.isDisposed) return dismiss();
        if (notice && Notification.manager.has(notice)) return;
        const name = lab.PathExt.basename(context.path);
        const has = isCorrected === "maybe" ? "may have" : "has";
        const message = `${name} ${has} a new version. Your edits will be kept, as “my copy”.`;
        const actions = [{ label: "Open the new version", callback: () => getFreshCopy(panel) }];
        notice = Notification.info(message, { actions, autoClose: false });
      }

      await context.ready;
      check();
      document.addEventListener("visibilitychange", check);
      context.pathChanged.connect(check);
      panel.disposed.connect(() => {
        document.removeEventListener("visibilitychange", check);
        dismiss();
      });
    });
  }

  const requires = [lab.IDefaultDrive, lab.INotebookTracker];
  return [{ id: "bayesgrid-site:corrections", autoStart: true, requires, activate }];
};
