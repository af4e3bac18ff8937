// Steps through a page's declarations by key, filters them by status, and lists them in a wide margin.
const articles = [...document.querySelectorAll("article")];
if (STATUS_IF_NONE && document.querySelector("h1[data-module]")) for (const each of articles) each.dataset.status ??= STATUS_IF_NONE;
const linkTo = (article) => `#${encodeURIComponent(article.id)}`;
const margin = new Map(articles.map((article) => {
  const name = article.querySelector("header code").textContent, mark = MARKS[article.dataset.status];
  return [article, element("a", { href: linkTo(article), title: name }, mark ? `${mark} ` : "", name.match(/[^.]+$/)?.[0] ?? name)];
}));

function filterBy(status) {
  for (const article of articles) article.hidden = margin.get(article).hidden = status !== "all" && article.dataset.status !== status;
}

function step(direction, fits) {
  const target = document.querySelector("article:target"), top = target?.getBoundingClientRect().top;
  // From the one that was stepped to, unless the reader has scrolled away from it.
  const from = target && top > -innerHeight && top < innerHeight ? articles.indexOf(target)
    : articles.findLastIndex((article) => !article.hidden && article.getBoundingClientRect().top < 0);
  const onward = direction > 0 ? articles.slice(from + 1) : articles.slice(0, Math.max(from, 0)).reverse();
  const next = onward.find((article) => !article.hidden && fits(article));
  if (next) location.replace(linkTo(next));
}

const statuses = Object.keys(MARKS).filter((status) => articles.some((article) => article.dataset.status === status));
const choice = (status, label) => element("label", {},
  element("input", { type: "radio", name: "status", checked: status === "all", onchange: () => filterBy(status) }), " ", label);
const choices = element("fieldset", {}, element("legend", {}, "Show"), choice("all", "all"), ...statuses.map((status) =>
  choice(status, `${MARKS[status]} ${status} (${articles.filter((article) => article.dataset.status === status).length})`)));
const key = (letter) => element("kbd", {}, letter);
const keys = element("span", { className: "keys" }, key("j"), key("k"), " step ", key("n"), " next unapproved");
if (statuses.length && articles.length > 1) articles[0].before(element("div", { className: "filters" }, choices, keys));
if (articles.length > 2) document.body.append(element("nav", { className: "margin", ariaLabel: "On this page" }, ...margin.values()));

addEventListener("keydown", (event) => {
  if (isTyping(event) || document.querySelector("dialog[open]")) return;
  if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1, () => true);
  if (event.key === "n") step(1, (article) => article.dataset.status !== "approved");
});

const absence = element("p", { className: "gap", role: "status", hidden: true });
function arrive() {
  const anchor = anchorIn(location), target = document.getElementById(anchor);
  absence.hidden = !anchor || Boolean(target) || anchor.startsWith("board&") || !articles.length;
  absence.textContent = `This page has nothing named ${anchor}. It may have been renamed or removed: press / to search.`;
  if (target?.closest("article")?.hidden) {
    choices.querySelector("input").click();
    target.scrollIntoView();
  }
  for (const [article, link] of margin) link.ariaCurrent = article === target ? "location" : null;
}
document.querySelector("h1").after(absence);
addEventListener("hashchange", arrive);
arrive();
