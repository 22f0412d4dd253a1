// Loads the plugins and their styles, in the form that JupyterLab expects of a prebuilt extension.
(() => {
  const FILES = ["slides.js", "run-all.js"];
  const here = new URL(document.currentScript.src);
  // On a course site, the query names this edition of the files, so that no cached one is used.
  const beside = (name) => new URL(name + here.search, here);
  const styles = { rel: "stylesheet", href: beside("slides.css") };
  document.head.append(Object.assign(document.createElement("link"), styles));
  let shared;

  async function get() {
    const [settings] = Object.values(shared["@jupyterlab/settingregistry"]);
    const lab = (await settings.get())();
    const files = await Promise.all(FILES.map((name) => import(beside(name))));
    return () => files.flatMap((file) => file.default(lab));
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["bayesgrid-slides"] = { init: (scope) => void (shared = scope), get };
})();
