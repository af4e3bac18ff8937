// Makes and revokes people's own links and agents' tokens. A secret is shown once.
async function share() {
  await named();
  const grants = element("ul", { className: "plain" }), secret = element("div", { role: "status" });
  async function list() {
    grants.replaceChildren(...(await call("desk/shared", {})).grants.map(({ id, name, agent, level }) => element("li", {}, `${name}${agent ? ` (agent, ${level})` : ""} `,
      button("Revoke", telling(() => call("desk/revoke", { id }).then(list)), { className: "small", ariaLabel: `Revoke ${name}` }))));
  }
  const make = (agent) => async ({ name, level }) => {
    const { link, token } = await call("desk/share", { name, agent, level });
    const command = `PROOFPRESS_TOKEN=${token} proofpress mcp --url ${root}`;
    secret.replaceChildren(element("p", {}, agent ? "Give the agent this command, or the token for HTTP. It is shown once." : `Send ${name} this link. It is shown once.`),
      element("pre", { className: "secret" }, link ?? command));
    await list();
    return true;
  };
  await list();
  form("Share", [input("Name", "name", { required: true, maxLength: 120 }), choice("An agent's level", "level", ["read", "advise", "full"], "advise"), secret, grants],
    { "Token for an agent": make(true), ...you.owner && { "Link for a person": make(false) } });
}

deskParts.push(() => {
  const name = button(you.name || localStorage.reviewer || "Your name", telling(async () => {
    const before = localStorage.reviewer;
    delete localStorage.reviewer;
    await named().catch(() => { if (before) localStorage.reviewer = before; });
  }), { className: "you", disabled: Boolean(you.name), title: "Your records carry this name" });
  listeners.push(() => { name.textContent = you.name || localStorage.reviewer || "Your name"; });
  bar.querySelector(".acts").append(button("Share", telling(share)), name);
});
