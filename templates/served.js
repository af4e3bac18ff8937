// What the scripts of a served site share: calls, forms, notices, and the server's news.
const pageId = sessionStorage.page ??= [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const notices = element("div", { className: "notices", role: "status" });
const bar = element("aside", { className: "desk", ariaLabel: "The desk", hidden: true });
const listeners = [], deskParts = [];
const { view: viewHere, target: targetHere } = document.body.dataset;
let you;

const button = (label, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, label);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function call(path, body, name = localStorage.reviewer) {
  const headers = { "Content-Type": "application/json", ...name && { "X-VisualProof-Name": encodeURIComponent(name) } };
  const response = await fetch(new URL(`api/${path}`, root), { headers, ...body && { method: "POST", body: JSON.stringify(body), keepalive: body.leave } })
    .catch(() => { throw new Error("The server cannot be reached."); });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function tell(...content) {
  const notice = notices.appendChild(element("p", {}, ...content));
  setTimeout(() => notice.remove(), 6000);
}

// A refusal leaves the form open, with what was typed. An action that gives true leaves it open too.
function form(title, content, actions) {
  const problem = element("p", { className: "bad", role: "alert" });
  const buttons = Object.keys(actions).map((label) => element("button", { value: label }, label));
  const fields = element("form", {}, element("h2", {}, ...[title].flat()), ...content, problem, element("p", { className: "acts" }, ...buttons, button("Close", () => dialog.close())));
  const dialog = element("dialog", { className: "form", ariaLabel: fields.firstChild.textContent, onclose: () => dialog.remove() }, fields);
  fields.onsubmit = async (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(fields));
    problem.textContent = "";
    for (const each of buttons) each.disabled = true;
    try { if (await actions[event.submitter.value](values) !== true) dialog.close(); } catch (error) { problem.textContent = error.message; }
    for (const each of buttons) each.disabled = false;
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

const labelled = (label, control) => element("label", {}, element("span", {}, label), control);
const input = (label, name, more = {}) => labelled(label, element("input", { name, ...more }));
const area = (label, name, more = {}) => labelled(label, element("textarea", { name, rows: 5, ...more }));
const choice = (label, name, values, chosen) => labelled(label, element("select", { name }, ...values.map((each) => new Option(each, each, each == chosen, each == chosen))));

function named() {
  if (you.name || localStorage.reviewer) return Promise.resolve();
  return new Promise((resolve, reject) => form("Who are you?", [input("The name that your records carry", "name", { required: true, maxLength: 120 })], {
    Continue: ({ name }) => { localStorage.reviewer = name.trim(); resolve(); },
  }).addEventListener("close", () => reject(new Error("Nothing is recorded without a name."))));
}

async function record(tool, body) {
  await named();
  const answer = await call(`desk/${tool}`, body);
  tell("Recorded.");
  return answer;
}

const telling = (action) => (...given) => Promise.resolve(action(...given)).catch((error) => tell(error.message));
const failure = element("p", { className: "gap failure", role: "alert", hidden: true });
const building = element("p", { className: "quiet", hidden: true }, "Updating the site…");
let latest;

// Not while something is being typed, chosen or dragged.
function reloadIfBehind() {
  const isBusy = document.querySelector("dialog[open], .dragged") || !getSelection().isCollapsed;
  if (latest && latest.site !== document.body.dataset.site && !isBusy && !document.hidden) {
    latest = undefined;
    location.reload();
  }
}

// A browser has few connections to one host, so only a page that is seen waits on one.
async function listen() {
  let since = "", waiting;
  document.addEventListener("visibilitychange", () => waiting.abort());
  for (;;) {
    waiting = new AbortController();
    try {
      const address = new URL(`api/news?page=${pageId}&since=${document.hidden ? "" : since}`, root);
      const news = latest = await (await fetch(address, { signal: waiting.signal })).json();
      if (!news.site) throw new Error(news.error);
      since = news.rev;
      failure.hidden = !news.failure;
      failure.replaceChildren(element("strong", {}, "This is the last site that could be built. "), news.failure);
      building.hidden = !news.building;
      if (news.you && !you) { you = news.you; deskParts.forEach((start) => start()); }
      bar.hidden = !news.you;
      listeners.forEach((hear) => hear(news));
      reloadIfBehind();
      if (document.hidden) await new Promise((resolve) => { waiting.signal.onabort = resolve; pause(20).then(resolve); });
    } catch {
      latest = undefined;
      if (waiting.signal.aborted) continue;
      since = "";
      await pause(1);
      failure.hidden = false;
      failure.textContent = "The server cannot be reached, so this page may be out of date.";
    }
  }
}

notices.append(building);
document.querySelector("main").prepend(failure);
document.body.append(notices, bar);
setInterval(reloadIfBehind, 500);
queueMicrotask(listen);
