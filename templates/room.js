// Who is here and where, following one of them, and what agents point at. Nothing moves unless you follow.
const present = element("span", { className: "present" }), following = element("p", { hidden: true }), invitation = element("p", { hidden: true });
const signs = new Map();
let lastInput = Date.now(), told = "", toldAt = 0, invitedBy;

const hasName = () => you.name || localStorage.reviewer;
const addressHere = () => (location.pathname.slice(root.pathname.length) || "index.html").replace(/\/$/, "/index.html") + location.hash;

function report(leave = false) {
  const board = new URLSearchParams(location.hash.startsWith("#board&") ? location.hash.slice(7) : "");
  const here = {
    page: pageId, address: addressHere().slice(0, 2000), view: viewHere, target: targetHere, title: document.querySelector("h1").textContent.slice(0, 200),
    declaration: board.get("select") ?? document.querySelector("article:target")?.dataset.name, mode: board.get("mode") ?? "tcb",
    idle: document.hidden || Date.now() - lastInput > 300_000, leave,
  };
  if (!hasName() || (JSON.stringify(here) === told && Date.now() - toldAt < 20_000)) return;
  [told, toldAt] = [JSON.stringify(here), Date.now()];
  call("desk/here", here).catch(() => {});
}

const follow = telling(async (leader, invitation = "") => {
  await named();
  delete sessionStorage.ledTo;
  await call("desk/follow", { page: pageId, leader, invitation });
});

function meet({ name, agent, leader, place }) {
  const write = [area(`A message to ${name}, which anyone can read`, "text")];
  form(`${name}${agent ? " (agent)" : ""}`, [element("p", {}, "At ", element("a", { href: new URL(place.address, root) }, place.inWords), "."), ...write], {
    Follow: () => follow(leader),
    Send: ({ text }) => record("post", { kind: "question", title: [...text.trim().split("\n")[0]].slice(0, 100).join(""), body: text, to: [name] }),
    ...!agent && { "Ask them to follow you": () => named().then(() => call("desk/ask_follow", { who: name, wait: false })) },
  });
}

async function readMail() {
  await named();
  const hits = [];
  for (let more = true; more && hits.length < 500;) {
    const page = await call("desk/mailbox", { detail: "full", limit: 50, token_budget: 20_000, after: hits.at(-1)?.id ?? "" });
    hits.push(...page.hits);
    more = page.more;
  }
  const item = (hit) => element("li", {}, element("b", {}, hit.by), `${hit.agent ? " (agent)" : ""} · ${hit.at.slice(0, 10)}`, element("blockquote", {}, [hit.title, hit.body].filter(Boolean).join("\n")));
  form("Your mail", [hits.length ? element("ul", { className: "plain" }, ...hits.reverse().map(item)) : element("p", {}, "Nothing was sent to you.")], {});
}

function showSign(sign, isFollowed) {
  const article = [...document.querySelectorAll("article[data-name]")].find((each) => each.dataset.name === sign.name);
  const where = sign.name ? [element("a", { href: article ? `#${encodeURIComponent(article.id)}` : new URL(sign.address, root) }, element("code", {}, sign.name))] : [];
  const words = {
    working: [" is working on ", ...where, sign.label && `: ${sign.label}`],
    reveal: [" shows ", ...where, sign.label && `: ${sign.label}`],
    receipt: [` ${sign.label}. `, element("a", { href: new URL("history/activity.html", root) }, "History")],
  }[sign.kind];
  const notice = element("p", { className: sign.kind }, element("b", {}, sign.by), ...words, sign.message && element("small", {}, sign.message));
  const timer = setTimeout(() => {
    notices.append(notice);
    article?.classList.add(sign.kind);
    if (isFollowed && sign.kind === "reveal" && sessionStorage.revealed !== sign.id) {
      sessionStorage.revealed = sign.id;
      if (article) article.scrollIntoView({ block: "center" });
      else location.assign(new URL(sign.address, root));
    }
  }, sign.after * 1000);
  return () => {
    clearTimeout(timer);
    article?.classList.remove(sign.kind);
    // It stays while it is being read.
    if (notice.matches(":hover, :focus-within")) setTimeout(() => notice.remove(), 6000);
    else notice.remove();
  };
}

listeners.push(({ room }) => {
  if (!room) return;
  const faces = JSON.stringify(room.present);
  if (faces !== present.dataset.faces) {
    present.dataset.faces = faces;
    present.replaceChildren(...room.present.map((each) => button(`${each.name}${each.agent ? " (agent)" : ""}${each.idle ? ", idle" : ""}`, () => meet(each), { title: each.place.inWords })));
  }
  for (const [id, remove] of signs) if (!room.signs.some((each) => each.id === id)) { remove(); signs.delete(id); }
  for (const sign of room.signs) if (!signs.has(sign.id)) signs.set(sign.id, showSign(sign, sign.leader === room.follows));

  const asked = room.invitation;
  invitation.hidden = !asked;
  if (asked && asked.id !== invitedBy) invitation.replaceChildren(element("b", {}, asked.by), `${asked.leader.startsWith("agent") ? " (agent)" : ""} asks you to follow. `,
    button("Follow", () => follow(asked.leader, asked.id)), " ", button("Not now", () => follow("", asked.id)));
  invitedBy = asked?.id;

  const leader = room.present.find((each) => each.leader === room.follows);
  following.hidden = !leader;
  if (!leader) return;
  if (following.dataset.leader !== leader.leader) following.replaceChildren("You follow ", element("b", {}, leader.name), ". ", button("Stop", () => follow("")));
  following.dataset.leader = leader.leader;
  if (sessionStorage.ledTo !== leader.place.address && !document.querySelector("dialog[open]")) {
    sessionStorage.ledTo = leader.place.address;
    if (addressHere() !== leader.place.address) location.assign(new URL(leader.place.address, root));
  }
});

deskParts.push(() => {
  notices.append(invitation, following);
  bar.prepend(present);
  bar.querySelector(".acts").append(button("Mail", telling(readMail)));
  for (const type of ["pointermove", "keydown", "scroll"]) addEventListener(type, () => { lastInput = Date.now(); }, { passive: true });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
    if (invitedBy) follow("", invitedBy);
    else if (!following.hidden) follow("");
  });
  addEventListener("pagehide", () => report(true));
  setInterval(report, 400);
  report();
});
