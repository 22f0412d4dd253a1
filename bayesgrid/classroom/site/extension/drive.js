// JupyterLite's storage in the browser, with rules that keep a student's work.

// The key, in a notebook's metadata, of the digests of the published file that it began as.
// Students' browsers hold these, so a change to `typed` or `digest` makes every notebook "edited".
const ORIGIN = "bayesgrid_site";

// What a person put in a file. Running a notebook changes none of it.
function typed(content) {
  if (!content?.cells) return JSON.stringify(content);
  const parts = content.cells.map((cell) => ({
    source: [cell.source].flat().join(""),
    type: cell.cell_type,
    slide: cell.metadata?.slideshow?.slide_type || "",
  }));
  return JSON.stringify(parts.filter((part) => part.source.trim()));
}

// A polynomial hash modulo a prime. The browser's own digests are missing without HTTPS.
function digest(text) {
  let hash = 0;
  for (const letter of text) hash = (hash * 65599 + letter.codePointAt(0)) % (2 ** 36 - 5);
  return hash;
}

// Publishing the next lecture turns its name into a link. That is not worth a notice.
const withoutLinks = (text) => text.replace(/\[([^[\]]*)\]\([^()]*\.ipynb[^()]*\)/g, "$1");

const isEdited = (notebook) => notebook.metadata?.[ORIGIN]?.typed !== digest(typed(notebook));

export default (lab) => {
  const { PageConfig, PathExt, ServerConnection, URLExt } = lab;
  const refusal = (status, message) =>
    new ServerConnection.ResponseError(new Response(null, { status }), message);

  class CourseDrive extends lab.BrowserStorageDrive {
    // For each open document, what was typed in it when this tab last read or saved it.
    opened = new Map();
    lastSave = Promise.resolve();
    // tabs.js sets these: a notebook's content on the screen, and what follows a refused save.
    shown = (path) => ({});
    onConflict = async (path, copy) => {};

    async stored(path) {
      return (await this.storage).getItem(path);
    }

    async exists(path) {
      return Boolean(await super.get(path).catch(() => null));
    }

    // The host's answer, whatever the cache holds. JupyterLite then finds it in the cache.
    async download(path) {
      const url = URLExt.join(PageConfig.getBaseUrl(), "files", URLExt.encodeParts(path));
      const response = await fetch(url, { cache: "no-cache" });
      if (!response.ok) throw refusal(response.status, `${path} could not be downloaded.`);
      return response.text();
    }

    // The course's current version of a notebook. Null if it has none, or cannot be reached.
    async published(path) {
      try {
        const text = await this.download(path);
        const notebook = JSON.parse(text);
        notebook.metadata[ORIGIN] = {
          file: digest(text),
          typed: digest(typed(notebook)),
          words: digest(withoutLinks(typed(notebook))),
        };
        return notebook;
      } catch {
        return null;
      }
    }

    async get(path, options) {
      const model = await super.get(path).catch(() => {
        throw refusal(404, `${path} is not in the course, or in this browser.`);
      });
      if (!options?.content || model.type === "directory") return super.get(path, options);
      // Only a document that is being opened asks for a hash with its content.
      if (!options.hash) return this.read(model);
      await this.updateIfUnedited(model.path);
      const file = await this.read(model);
      this.opened.set(model.path, typed(file.content));
      return file;
    }

    async read(model) {
      const stored = await this.stored(model.path);
      if (stored) return stored;
      const content = model.type === "notebook" && (await this.published(model.path));
      if (content) return { ...model, content, format: "json", mimetype: "application/json" };
      await this.download(model.path).catch(() => {});
      return super.get(model.path, { content: true });
    }

    async rename(path, newPath) {
      if (await this.exists(newPath))
        throw refusal(403, `There is already a file named ${newPath}. Choose another name.`);
      // JupyterLite would store such a file, and then be unable to read it.
      if (newPath.includes("%")) throw refusal(403, "A name cannot contain %. Choose another.");
      if (this.opened.has(path)) this.opened.set(newPath, this.opened.get(path));
      this.opened.delete(path);
      return super.rename(path, newPath);
    }

    save(path, options) {
      // An upload is base64, and JupyterLab has asked before it replaces a file.
      if (!this.opened.has(path) || options.format === "base64") return super.save(path, options);
      const saved = this.lastSave.then(() => this.saveUnlessBehind(path, options));
      this.lastSave = saved.catch(() => {});
      return saved;
    }

    async saveUnlessBehind(path, options) {
      const stored = await this.stored(path);
      // The notebook may have been reloaded since this save began.
      if (stored && options.type === "notebook") options = { ...options, ...this.shown(path) };
      const [base, mine] = [this.opened.get(path), typed(options.content)];
      if (stored && ![base, mine].includes(typed(stored.content))) {
        await this.onConflict(path, mine !== base && (await this.keepCopy(path, options)));
        return super.get(path);
      }
      // Firefox asks the student, so this waits until there is work to keep.
      if (mine !== base) this.persistent ??= navigator.storage?.persist?.();
      const saved = await super.save(path, options);
      if (this.opened.has(path)) this.opened.set(path, mine);
      return saved;
    }

    async isBehind(path) {
      const stored = await this.stored(path);
      return Boolean(stored) && typed(stored.content) !== this.opened.get(path);
    }

    async freeName(path) {
      const extension = PathExt.extname(path);
      const stem = path.slice(0, path.length - extension.length);
      for (let number = 1; ; number++) {
        const name = `${stem} (my copy${number > 1 ? ` ${number}` : ""})${extension}`;
        if (!(await this.exists(name))) return name;
      }
    }

    async keepCopy(path, { type, format, content }) {
      return (await super.save(await this.freeName(path), { type, format, content })).path;
    }

    async updateIfUnedited(path) {
      const mine = (await this.stored(path))?.content;
      if (!mine?.cells || isEdited(mine)) return;
      const content = await this.published(path);
      if (!content || content.metadata[ORIGIN].file === mine.metadata[ORIGIN].file) return;
      // Another tab may have saved an edit during the download.
      if (isEdited((await this.stored(path))?.content ?? mine)) return;
      await super.save(path, { type: "notebook", format: "json", content });
    }

    // Whether the published text differs from that which `mine` began as: true, false or "maybe".
    async isCorrected(path, mine) {
      const current = await this.published(path);
      if (!current) return false;
      const origin = mine.metadata[ORIGIN];
      if (origin) return origin.words !== current.metadata[ORIGIN].words;
      // Work from 0.2.1 has no origin, but JupyterLab made a checkpoint when it was first opened.
      const checkpoints = (await (await this.checkpoints).getItem(path)) ?? [];
      const versions = [mine, ...checkpoints.map((checkpoint) => checkpoint?.content)];
      return !versions.map(typed).includes(typed(current)) && "maybe";
    }

    // Put the published notebook in the stored one's place, and keep that if it was edited.
    async replaceWithPublished(path) {
      const content = await this.published(path);
      if (!content) throw new Error(`The course has no ${path}, or it cannot be reached now.`);
      const mine = await this.stored(path);
      if (mine && isEdited(mine.content)) await this.keepCopy(path, mine);
      await super.save(path, { type: "notebook", format: "json", content });
    }

    // As Python's os.replace does.
    async renameOver(path, newPath) {
      return super.rename(path, newPath);
    }
  }

  const drive = {
    id: "bayesgrid-site:drive",
    autoStart: true,
    provides: lab.IDefaultDrive,
    requires: [lab.ILocalForage],
    activate(_, { localforage }) {
      // JupyterLite's own name. Students' work is kept under it, so it must never change.
      const storageName = `JupyterLite Storage - ${PageConfig.getOption("baseUrl")}`;
      return new CourseDrive({ storageName, localforage });
    },
  };

  // Python reaches the files through this, and would wait for ever on a rename that was refused.
  const filesForPython = {
    id: "bayesgrid-site:service-worker-manager",
    autoStart: true,
    provides: lab.IServiceWorkerManager,
    requires: [lab.IDefaultDrive, lab.IKernelClient],
    activate(app, drive, kernels) {
      const contents = Object.create(app.serviceManager.contents);
      contents.rename = (...paths) => drive.renameOver(...paths.map((p) => contents.localPath(p)));
      const manager = new lab.ServiceWorkerManager({ contents });
      manager.registerStdinHandler("kernel", (request) => kernels.handleStdin(request));
      return manager;
    },
  };

  return [drive, filesForPython];
};
