// The desk's page. Python decides what is shown; this sends it the marker's keys.

const REUSE_KEYS = "abcdefghijklmn";
const REPLY_TIMEOUT_MS = 5000;

const FRAME = `
<div class="bar"></div>
<h3 class="title"></h3>
<div class="panes">
  <section class="sheet"><div class="answer"></div><div class="viewer"></div></section>
  <aside>
    <div class="form">
      <label>Mark <input class="mark" inputmode="decimal" autocomplete="off" size="4"></label>
      <span class="out-of"></span>
      <button class="save" data-action="save" tabindex="-1">Save and next</button>
      <textarea rows="2" aria-label="Comment" placeholder="Comment for the student"></textarea>
      <button class="keep" data-action="keep"></button>
      <button class="everyone" data-action="everyone"></button>
    </div>
    <div class="side"><div class="comments"></div><div class="rubric"></div></div>
  </aside>
</div>
<footer><span class="status" role="status"></span><span class="reports soft"></span></footer>
<p class="keys soft">
  <span><kbd>Enter</kbd> save and next</span> <span><kbd>Tab</kbd> comment</span>
  <span><kbd>a</kbd> <kbd>b</kbd> … reuse one</span> <span><kbd>↑</kbd> <kbd>↓</kbd> student</span>
  <span><kbd>Shift</kbd> <kbd>↑</kbd> <kbd>↓</kbd> question</span> <span><kbd>o</kbd> open a file</span>
  <span><kbd>PgUp</kbd> <kbd>PgDn</kbd> scroll</span>
</p>`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function render({ model, el }) {
  const desk = element("div", { className: "bg-desk", innerHTML: FRAME });
  desk.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take keys such as a and b
  el.append(desk);
  const part = (selector) => desk.querySelector(selector);
  const [mark, comment, sheet] = [".mark", "textarea", ".sheet"].map(part);
  let view = { html: {} };
  let waiting = null; // a timer, from an action until its answer
  let refreshing = false;
  let isMarkTyped = false; // a reused comment brings its own mark, unless one was typed
  let file = { index: -1, url: "" };

  const isEdited = () => mark.value !== view.mark || comment.value !== view.comment;

  function say(text, failed) {
    part(".status").textContent = text;
    part(".status").classList.toggle("failed", failed);
  }

  function send(action, index) {
    if (waiting) return;
    const message = { action, index, showing: view.showing };
    if (action === "open") return model.send(message);
    if (action === "save" || action === "everyone" || isEdited()) {
      Object.assign(message, { mark: mark.value, comment: comment.value });
    }
    // Keys are ignored until the next answer is in view, so none can mark an answer unseen.
    mark.readOnly = comment.readOnly = true;
    const warning = "The kernel is not answering, so this may not be saved. Run the cell again.";
    waiting = setTimeout(say, REPLY_TIMEOUT_MS, warning, true);
    model.send(message);
  }

  function show() {
    const before = view;
    const keepTyping = before.turn && isEdited();
    view = model.get("view");
    const isNew = view.showing !== before.showing;
    for (const [name, html] of Object.entries(view.html)) {
      if (html !== before.html[name]) part(`.${name}`).innerHTML = html;
    }
    part(".title").textContent = view.title;
    part(".out-of").textContent = `of ${view.out_of}`;
    part(".everyone").hidden = !view.alike;
    part(".everyone").textContent = `Give this to all ${view.alike} with this mistake (Ctrl+Enter)`;
    part(".keep").hidden = !view.earlier;
    part(".keep").textContent = `Keep ${view.earlier} and its comment (=)`;
    mark.placeholder = view.points;
    if (isNew || !(view.failed || (keepTyping && !waiting))) {
      [mark.value, comment.value] = [view.mark, view.comment];
      isMarkTyped = false;
    }
    if (isNew || view.html.bar !== before.html.bar) closeFile();
    if (isNew) sheet.scrollTop = 0;
    listComments();
    if (view.status || !refreshing) say(view.status, view.failed);
    if (waiting) focusMark();
    clearTimeout(waiting);
    waiting = null;
    refreshing = mark.readOnly = comment.readOnly = false;
    desk.dataset.turn = view.turn;
    if (isNew && view.open_file) send("open", 0);
  }

  function focusMark() {
    mark.focus({ preventScroll: true });
    mark.select();
  }

  function listComments() {
    const typed = document.activeElement === comment ? comment.value.toLowerCase() : "";
    const buttons = view.comments.map(([text, points], index) =>
      element(
        "button",
        { onclick: () => reuse(index), hidden: !text.toLowerCase().includes(typed), title: text },
        element("kbd", { textContent: REUSE_KEYS[index] ?? " " }),
        element("span", { textContent: text }),
        element("b", { textContent: points }),
      ),
    );
    part(".comments").replaceChildren(...buttons);
  }

  function reuse(index) {
    if (waiting || !view.comments[index]) return;
    const [text, points] = view.comments[index];
    comment.value = text;
    if (!isMarkTyped) mark.value = points || view.mark;
    focusMark();
  }

  function closeFile() {
    URL.revokeObjectURL(file.url);
    file = { index: -1, url: "" };
    part(".viewer").replaceChildren();
  }

  function showFile({ name, type, html, index, showing }, [content]) {
    if (showing !== view.showing) return;
    closeFile();
    const url = URL.createObjectURL(new Blob([content], { type }));
    file = { index, url };
    const link = element("a", { href: url, download: name, textContent: "Download" });
    let body = element("div", { innerHTML: html });
    if (type.startsWith("image/")) body = element("img", { src: url, alt: name });
    if (type === "application/pdf") {
      body = element("iframe", { src: `${url}#navpanes=0&view=FitH`, title: name });
    }
    part(".viewer").append(element("h4", {}, `${name} `, link), body);
    sheet.scrollTop = part(".viewer").offsetTop - part("header").offsetHeight;
  }

  function showReports() {
    const { text, failed } = model.get("reports");
    part(".reports").textContent = text ?? "";
    part(".reports").classList.toggle("failed", Boolean(failed));
  }

  function onKey(event) {
    const { key, shiftKey } = event;
    const control = event.ctrlKey || event.metaKey;
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -1, PageDown: 1 }[key];
    const files = desk.querySelectorAll(".files button").length;
    if (event.isComposing) return;
    if (key === "Enter" && control) view.alike && send("everyone");
    else if (key === "Enter" && !(shiftKey && event.target === comment)) send("save");
    else if (key.startsWith("Page")) sheet.scrollBy(0, by * 0.7 * sheet.clientHeight);
    else if (event.target === comment || control || event.altKey) return;
    else if (key === "=") view.earlier && send("keep");
    else if (by) shiftKey ? send("question", view.question + by) : send("step", by);
    else if (key === "o") files && send("open", (file.index + 1) % files);
    else if (/^[a-z]$/.test(key)) reuse(REUSE_KEYS.indexOf(key));
    else return;
    event.preventDefault();
  }

  // A spreadsheet may have changed the marks while the marker was in another window.
  function onReturn() {
    if (waiting || isEdited()) return;
    refreshing = true;
    model.send({ action: "refresh", showing: view.showing });
  }

  mark.onkeydown = comment.onkeydown = onKey;
  mark.oninput = () => (isMarkTyped = mark.value !== "");
  comment.oninput = listComments;
  desk.onclick = ({ target }) => {
    const { action, index } = target.closest("button, input")?.dataset ?? {};
    if (action) send(action, Number(index ?? 0));
    const keepsFocus = target.closest("select, textarea, input") || String(getSelection());
    if (!keepsFocus) focusMark();
  };
  desk.onchange = ({ target }) => target.matches("select") && send("student", target.selectedIndex);
  window.addEventListener("focus", onReturn);
  model.on("change:view", show);
  model.on("change:reports", showReports);
  model.on("msg:custom", showFile);
  show();
  showReports();
  const appeared = new IntersectionObserver(([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    appeared.disconnect();
    desk.scrollIntoView({ block: "nearest" });
    focusMark();
  });
  appeared.observe(desk);
  return () => window.removeEventListener("focus", onReturn);
}

export default { render };
