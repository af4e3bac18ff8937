// Lets a person ask for something about a declaration or some of its lines, and reopen what was addressed.
function selectedLines(article) {
  const code = article.querySelector(":scope > pre:not(.example) > code"), selection = getSelection();
  const range = !selection.isCollapsed && selection.getRangeAt(0);
  if (!range || !range.intersectsNode(code)) return null;
  const lineOf = (node, offset, isEnd) => {
    const before = new Range();
    before.selectNodeContents(code);
    if (code.contains(node)) before.setEnd(node, offset);
    else if (!isEnd) return 1;
    return (isEnd ? before.toString().replace(/\n$/, "") : before.toString()).split("\n").length;
  };
  const first = lineOf(range.startContainer, range.startOffset, false);
  return [first, Math.max(first, lineOf(range.endContainer, range.endOffset, true))];
}

function ask(article) {
  const { name, version } = article.dataset, lines = selectedLines(article);
  const text = article.querySelector(":scope > pre:not(.example)").textContent.split("\n");
  const shown = lines ? element("pre", {}, text.slice(lines[0] - 1, lines[1]).join("\n")) : element("p", { className: "about" }, "To ask about some lines, select them first.");
  getSelection().removeAllRanges();
  form(["Ask about ", element("code", {}, name)], [shown, area("What you ask for", "text", { required: true })],
    { Ask: ({ text }) => record("request", { name, version, text, lines }) });
}

const reopen = (id) => form("Reopen the request", [area("What is still wanted, if you like", "text")], { Reopen: ({ text }) => record("reopen", { id, text }) });

async function listRequests() {
  const { requests } = await call("desk/requests", { all: true });
  const item = (each) => element("li", {}, element("code", {}, each.name), ` · ${each.by}`, element("blockquote", {}, each.text),
    ...each.history.map((step) => element("p", { className: "about" }, `${step.by} ${step.what} it. ${step.text}`)),
    ...each.state === "addressed" && !each.gone ? [button("Reopen", () => { dialog.close(); reopen(each.id); }, { className: "small" })] : []);
  const group = (title, state) => {
    const held = requests.filter((each) => each.state === state).reverse();
    return [element("h3", {}, title), held.length ? element("ul", { className: "plain" }, ...held.map(item)) : element("p", { className: "about" }, "None.")];
  };
  const dialog = form("Requests", [...group("Open", "open"), ...group("History: Addressed", "addressed")], {});
}

deskParts.push(() => {
  for (const article of document.querySelectorAll("article[data-version]")) {
    // Pressing it must not clear the selection.
    article.querySelector(":scope > .acts").append(button("Ask", () => ask(article), { onpointerdown: (event) => event.preventDefault() }));
    for (const field of article.querySelectorAll(".field[id]")) {
      const isAddressed = field.firstChild.textContent === "Request" && !field.firstChild.classList.contains("warning");
      if (isAddressed) field.querySelector("p").append(" ", button("Reopen", () => reopen(field.id.replace("opinion-", "")), { className: "small" }));
    }
  }
  bar.querySelector(".acts").prepend(button("Requests", telling(listRequests)));
});
