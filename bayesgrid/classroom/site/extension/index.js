// Loads the site's plugins, in the form that JupyterLab expects of a prebuilt extension.
// Each file exports a function from `lab` to a list of plugins. None needs a build step.
(() => {
  const FILES = ["drive.js", "tabs.js", "corrections.js", "page.js", "python.js"];
  const PACKAGES = [
    ...["@jupyterlab/apputils", "@jupyterlab/coreutils", "@jupyterlab/docmanager"],
    ...["@jupyterlab/logconsole", "@jupyterlab/notebook", "@jupyterlab/services"],
    ...["@jupyterlite/contents", "@jupyterlite/kernel", "@jupyterlite/localforage"],
    ...["@jupyterlite/server", "@lumino/widgets"],
  ];
  const here = new URL(document.currentScript.src);
  let shared;

  async function get() {
    const load = async (name) => (await Object.values(shared[name])[0].get())();
    const [files, packages] = await Promise.all([
      // The query names this edition of the files, so that no cached one is used.
      Promise.all(FILES.map((name) => import(new URL(name + here.search, here)))),
      Promise.all(PACKAGES.map(load)),
    ]);
    const lab = Object.assign({}, ...packages);
    return () => files.flatMap((file) => file.default(lab));
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["bayesgrid-site"] = { init: (scope) => void (shared = scope), get };
})();
