// Lets a person judge, mark and annotate the declarations of a page.
const about = (verb, name) => [`${verb} `, element("code", {}, name)];

function judge({ name, version }, verdict, value = "") {
  const isComment = verdict === "comment", label = isComment ? "Comment" : "Approve";
  const give = (verdict) => ({ comment }) => record("advise", { name, version, verdict, comment });
  form(about(value ? "Answer on" : isComment ? "Comment on" : "Approve", name),
    [area(isComment ? "What is wrong or unclear. A comment is an objection." : "Your reasons, if any", "comment", { value, required: isComment })],
    { [label]: give(verdict), ...value && { Approve: give("approve") } });
}

async function quote(article, id) {
  const { opinions } = await call("desk/read", { name: article.dataset.name }), said = opinions.find((each) => each.id === id);
  if (!said) throw new Error("That opinion has been replaced.");
  const lines = [`[**${said.by.replace(/[\\[\]*_`]/g, "\\$&")}** (${said.at.slice(0, 10)})](${said.address}):`, ...said.comment.split("\n")];
  judge(article.dataset, "comment", `${lines.map((line) => `> ${line}`).join("\n")}\n\n`);
}

function mark({ name }) {
  const setting = (what, on) => () => record("mark", { what, name, on, target: what === "key" ? targetHere : "" });
  const keys = targetHere && targetHere !== name && { "Make it a key": setting("key", true), "Not a key": setting("key", false) };
  form(about("Mark", name), [element("p", {}, "A target is a theorem under review. A key is read first in its review.")],
    { "Make it a target": setting("target", true), "Not a target": setting("target", false), ...keys });
}

function note(name = "") {
  const onlyHere = viewHere ? [input("Only in this view", "here", { type: "checkbox", checked: !name })] : [];
  form(name ? about("A note on", name) : "A note to open the document", [area("Its text, in Markdown", "text", { required: true }), ...onlyHere],
    { "Add the note": ({ text, here }) => record("note", { name, text, view: here ? viewHere : "" }) });
}

function trust() {
  const setting = (on) => ({ name }) => record("mark", { what: "trust", name, on });
  form("Trust", [element("p", {}, "What lies under a trusted prefix leaves every review set."), input("A prefix of modules or names", "name", { required: true })],
    { Trust: setting(true), "Stop trusting": setting(false) });
}

function saveView() {
  const held = element("p", { role: "status" });
  form("Save a query as a view", [input("Query", "scope", { required: true, placeholder: "tcb(Name) except trusted", spellcheck: false }),
    input("Title", "title"), choice("Clusters by", "clustering", ["namespace", "module"]), held], {
    async Try({ scope }) {
      const { count, names } = await call("desk/query", { query: scope, limit: 8 });
      held.replaceChildren(`It holds ${count}: `, element("code", {}, names.join(", ") + (count > 8 ? ", …" : "")));
      return true;
    },
    Save: (view) => record("save_view", view),
  });
}

deskParts.push(() => {
  for (const article of document.querySelectorAll("article[data-version]")) {
    const { name } = article.dataset;
    article.append(element("p", { className: "acts" },
      button("Approve", () => judge(article.dataset, "approve")), button("Comment", () => judge(article.dataset, "comment")),
      button("Withdraw", () => form(about("Withdraw from", name), [element("p", {}, "This takes back your opinions on every version of it.")], { Withdraw: () => record("withdraw", { name }) })),
      button("Note", () => note(name)), button("Mark", () => mark(article.dataset))));
    for (const field of article.querySelectorAll(".field[id]")) {
      if (field.firstChild.textContent !== "Request") field.querySelector("p").append(" ", button("Quote", telling(() => quote(article, field.id.replace("opinion-", ""))), { className: "small" }));
    }
  }
  bar.append(element("span", { className: "acts" }, ...viewHere ? [button("Opening note", () => note())] : [], button("New view", saveView), button("Trust", trust)));
});
