// Searches names, then statements and docstrings as those arrive.
const MOST_HITS = 40;
const MOST_TEXT_FILES = 256;
const field = element("input", { type: "search", placeholder: "Names, statements and docstrings", ariaLabel: "Search", autocomplete: "off", spellcheck: false });
const list = element("ol", { className: "hits" });
const tally = element("p", { className: "about", role: "status" });
const deeper = element("button", { type: "button", hidden: true }, "Search statements and docstrings too");
const dialog = element("dialog", { className: "search", ariaLabel: "Search" }, field, tally, deeper, list);
const opener = element("button", { type: "button", className: "opener", ariaKeyShortcuts: "/" }, "Search ", element("kbd", { ariaHidden: true }, "/"));
const byModule = new Map();
let loading, pending = 0, failed = false;

async function loadAll(kind, position, accept) {
  const modules = await part("modules");
  const files = new Set(Object.values(modules).map((module) => module[position]));
  pending += files.size;
  await Promise.all([...files].map(async (file) => {
    for (const [module, rows] of Object.entries(await part(`${kind}-${file}`))) accept(module, whole(rows), modules[module][0]);
    pending -= 1;
    soon();
  }));
}

const loadNames = () => loadAll("names", 1, (module, rows, page) => byModule.set(module, rows.map(([name, kind, status = STATUS_IF_NONE]) =>
  ({ name, kind, status, page, lower: name.toLowerCase(), haystack: name.toLowerCase() }))));

const loadTexts = () => loadAll("texts", 2, (module, rows) => rows.forEach(([statement, doc = "", formulas], index) => {
  const entry = byModule.get(module)[index];
  Object.assign(entry, { statement, doc, formulas, haystack: `${entry.lower}\n${statement}\n${doc}`.toLowerCase() });
}));

async function load() {
  await loadNames();
  deeper.hidden = new Set(Object.values(await part("modules")).map((module) => module[2])).size <= MOST_TEXT_FILES;
  if (deeper.hidden) await loadTexts();
}

function rank(entry, query, lower, words) {
  if (!words.every((word) => entry.haystack.includes(word))) return -1;
  if (entry.name === query) return 0;
  if (entry.lower === lower) return 1;
  if (entry.name.endsWith(`.${query}`)) return 2;
  if (entry.lower.endsWith(`.${lower}`)) return 3;
  if (entry.lower.startsWith(lower) || entry.lower.includes(`.${lower}`)) return 4;
  if (words.every((word) => entry.lower.includes(word))) return 5;
  return entry.haystack.includes(lower) ? 6 : 7;
}

function search() {
  const query = field.value.trim(), lower = query.toLowerCase(), words = lower.split(/\s+/);
  const before = (a, b) => a.order - b.order || (a.entry.name < b.entry.name ? -1 : 1);
  let best = [], count = 0, worst = Infinity;
  for (const entries of query ? byModule.values() : []) {
    for (const entry of entries) {
      const found = rank(entry, query, lower, words), order = found * 1000 + Math.min(entry.name.length, 999);
      if (found < 0) continue;
      count += 1;
      if (order <= worst && best.push({ entry, order }) > 4 * MOST_HITS) {
        best = best.sort(before).slice(0, MOST_HITS);
        worst = best.at(-1).order;
      }
    }
  }
  if (!list.contains(document.activeElement)) list.replaceChildren(...best.sort(before).slice(0, MOST_HITS).map(({ entry }) => hit(entry)));
  const progress = failed ? " Part of the index cannot be loaded." : pending || !byModule.size ? " Still loading." : "";
  tally.textContent = query ? `${count.toLocaleString("en")} found.${progress}` : "↑ ↓ to choose, Enter to go, Esc to close.";
}

function hit({ name, kind, status, page, statement, doc, formulas }) {
  const href = new URL(`${page}#${encodeURIComponent(anchorOf(name))}`, root);
  const heading = element("span", {}, element("code", {}, name), " ", element("small", {}, kind, " ", status ? statusOf(status) : ""));
  const rest = doc ? element("small", {}, ...prose(doc, formulas)) : element("small", {}, element("code", {}, statement ?? ""));
  return element("li", {}, element("a", { href, onclick: () => dialog.close() }, heading, rest));
}

let timer;
function soon() {
  timer ??= setTimeout(() => { timer = undefined; search(); }, pending ? 100 : 0);
}

const reporting = (task) => task.catch(() => { failed = true; search(); });

function open() {
  loading ??= reporting(load());
  dialog.showModal();
  field.select();
  search();
}

field.addEventListener("input", search);
opener.addEventListener("click", open);
deeper.addEventListener("click", () => { deeper.hidden = true; field.focus(); reporting(loadTexts()); });
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("keydown", (event) => {
  const stops = [field, ...list.querySelectorAll("a")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
  else if (event.key === "Enter" && event.target === field) stops[1]?.click();
  else if (event.key === "Escape") dialog.close();
  else return;
  event.preventDefault();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event)) { event.preventDefault(); open(); }
});
document.querySelector(".site nav")?.append(opener);
document.body.append(dialog);
