// JupyterLite's kernel runs this file in place of pyodide.js, and calls its loadPyodide.
// Pyodide's loadPackage unpacks every file of a package and links every extension module, which
// takes seconds. Here most packages are only fetched, and importer.py reads what Python imports.
self.loadPyodide = async ({ site, siteURL, ...options }) => {
  async function get(url, kind) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`Could not fetch ${url}`);
    return response[kind]();
  }

  async function fetchArchives() {
    const lock = await get(`${options.indexURL}pyodide-lock.json`, "json");
    const entries = site.leftPacked.map((name) => lock.packages[name]);
    const urls = [
      ...entries.map((entry) => options.indexURL + entry.file_name),
      ...site.archives.map((path) => siteURL + path),
    ];
    return [entries, await Promise.all(urls.map((url) => get(url, "arrayBuffer")))];
  }

  importScripts(`${options.indexURL}pyodide.js`); // This replaces self.loadPyodide.
  const env = { PYTHONSTARTUP: "/startup.py" };
  const [pyodide, [entries, archives], importer, startup] = await Promise.all([
    self.loadPyodide({ ...options, env, packages: site.loadFirst }),
    fetchArchives(),
    get(siteURL + site.importer, "text"),
    get(siteURL + site.startup, "text"),
  ]);
  // Pyodide carries on without a library that it could not fetch.
  for (const name of site.loadFirst)
    if (!pyodide.loadedPackages[name]) throw new Error(`Could not fetch ${name}`);
  pyodide.FS.writeFile(env.PYTHONSTARTUP, startup);
  const globals = pyodide.toPy({ __name__: "importer" });
  pyodide.runPython(importer, { globals, filename: "importer.py" });
  globals.get("install")(archives);
  // Otherwise Pyodide would load a package again when a cell imports it.
  for (const name of [...entries.map((entry) => entry.name), ...site.ownPackages])
    pyodide.loadedPackages[name] = "default channel";
  await pyodide.loadPackage(site.loadLast);
  return pyodide;
};
