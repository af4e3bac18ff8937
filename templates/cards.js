// Shows what a linked name is, while the pointer or the focus rests on it.
const card = element("div", { className: "hover", id: "hover-card", role: "tooltip", hidden: true });
const isPast = "past" in document.body.dataset;
let shownFor, timer;

async function describe(link) {
  const address = new URL(link.href), anchor = anchorIn(address);
  if (!address.href.startsWith(root.href)) {
    const texts = isPast ? {} : await part("library"), text = Object.hasOwn(texts, anchor) && texts[anchor];
    return [text ? element("pre", {}, text) : element("p", {}, element("code", {}, anchor)), element("p", { className: "about" }, "It lies in a library. The link leads to its documentation.")];
  }
  // The index is of the present build.
  if (isPast) return null;
  const modules = await part("modules");
  const here = address.pathname === location.pathname && document.getElementById(anchor)?.dataset.module;
  const module = here || Object.keys(modules).find((name) => new URL(modules[name][0], root).pathname === address.pathname);
  if (!module) return null;
  const [names, texts] = await Promise.all([part(`names-${modules[module][1]}`), part(`texts-${modules[module][2]}`)]);
  const named = whole(names[module]), index = named.findIndex(([name]) => anchorOf(name) === anchor);
  if (index < 0) return null;
  const [name, kind, status = STATUS_IF_NONE] = named[index], [statement, doc, formulas] = whole(texts[module])[index];
  return [
    element("pre", {}, kind === "notation" ? statement : `${kind} ${name}${statement}`),
    ...(doc ? [element("p", {}, ...prose(doc.split(/\n\s*\n/)[0], formulas))] : []),
    element("p", { className: "about" }, ...(status ? [statusOf(status), " · "] : []), module),
  ];
}

async function show(link) {
  const content = await describe(link).catch(() => null);
  if (!content || shownFor !== link) return;
  card.replaceChildren(...content);
  card.hidden = false;
  link.setAttribute("aria-describedby", card.id);
  const place = link.getBoundingClientRect(), page = document.documentElement;
  const isBelow = place.bottom + card.offsetHeight + 8 < page.clientHeight || place.top < card.offsetHeight;
  card.style.left = `${Math.max(8, Math.min(place.left, page.clientWidth - card.offsetWidth - 8)) + scrollX}px`;
  card.style.top = `${(isBelow ? place.bottom + 4 : place.top - card.offsetHeight - 4) + scrollY}px`;
}

function restOn(target) {
  if (card.contains(target)) return clearTimeout(timer);
  const link = target?.closest?.("article a[href*='#'], .lead a[href*='#'], main a[href*='#']:has(> code)");
  const named = link && !link.matches(".where, [href^='#opinion-']") && link.matches("pre a, .links a, :has(> code)") ? link : undefined;
  clearTimeout(timer);
  if (named === shownFor) return;
  timer = setTimeout(() => {
    shownFor?.removeAttribute("aria-describedby");
    card.hidden = true;
    shownFor = named;
    if (named) show(named);
  }, 200);
}

addEventListener("pointerover", (event) => event.pointerType !== "touch" && restOn(event.target));
addEventListener("focusin", (event) => restOn(event.target));
addEventListener("hashchange", () => restOn(null));
addEventListener("keydown", (event) => { if (event.key === "Escape") card.hidden = true; });
document.querySelector("main").append(card);
