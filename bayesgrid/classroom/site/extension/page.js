// JupyterLite as a page of the site: its address, its way back, and its layout on a phone.
const PHONE_WIDTH = 760;

// This replaces JupyterLite's opener, which takes the path out of the address and traps Back.
async function openFromAddress(app, documents) {
  app.shell.currentPathChanged.connect((_, { newValue: path }) => {
    if (!path) return;
    history.replaceState(null, "", `?path=${encodeURIComponent(path).replaceAll("%2F", "/")}`);
    document.title = path.split("/").at(-1);
  });
  const paths = new URLSearchParams(location.search).getAll("path");
  for (const path of paths) documents.openOrReveal(path);
  await app.restored;
  if (paths.length && innerWidth > PHONE_WIDTH)
    app.commands.execute("filebrowser:go-to-path", { path: paths.at(-1), dontShowBrowser: true });
}

function addCourseLink(app, lab) {
  const link = document.createElement("a");
  link.href = new URL("..", lab.PageConfig.getBaseUrl());
  link.textContent = "← Course";
  link.style.cssText = `align-content: center; padding: 0 10px; white-space: nowrap;
    color: var(--jp-content-link-color); font-size: var(--jp-ui-font-size1)`;
  const widget = new lab.Widget({ node: link });
  widget.id = "bayesgrid-course-link";
  app.shell.add(widget, "top", { rank: 0 });
}

// The file list and sidebars would leave the notebook no room.
function fitPhone({ shell }) {
  shell.mode = "single-document";
  shell.collapseLeft();
  for (const side of ["left", "right"])
    if (shell.isSideTabBarVisible(side)) shell.toggleSideTabBarVisibility(side);
  // Otherwise the toolbar's second row lies over the notebook.
  const style = "<style>.jp-NotebookPanel-toolbar {overflow: hidden !important}</style>";
  document.head.insertAdjacentHTML("beforeend", style);
}

export default (lab) => {
  function activate(app, documents) {
    addCourseLink(app, lab);
    app.started.then(() => openFromAddress(app, documents));
    if (innerWidth <= PHONE_WIDTH) app.restored.then(() => fitPhone(app));
  }

  const requires = [lab.IDocumentManager];
  return [{ id: "bayesgrid-site:page", autoStart: true, requires, activate }];
};
