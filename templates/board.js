// Pans, zooms, folds and lights a page's board. The address holds all of that.
const figure = document.querySelector("figure.whole");
if (figure) {
  const frame = figure.querySelector(".frame"), svg = frame.querySelector("svg"), legend = figure.querySelector(".legend");
  const { uses, rests, keys, former } = JSON.parse(figure.dataset.links);
  const nodes = [...svg.querySelectorAll(".node")], clusters = [...svg.querySelectorAll(".cluster")];
  const users = nodes.map(() => []);
  uses.forEach((used, user) => used.forEach((each) => users[each].push(user)));
  const MODES = {
    tcb: ["its TCB", (number) => rests[number]],
    uses: ["what it uses", (number) => uses[number]],
    users: ["its users", (number) => users[number]],
    keys: ["its keys", (number) => keys[number] ?? []],
  };
  const world = svg.viewBox.baseVal, opening = svg.width.baseVal.value / world.width;
  const closedAtFirst = new Set(clusters.filter((cluster) => cluster.classList.contains("folded")));
  const colourAtFirst = svg.classList.contains("by-status") ? "status" : "kind";
  const beams = svg.insertBefore(document.createElementNS(svg.namespaceURI, "g"), svg.firstChild);
  beams.classList.add("beams");
  let chosen = -1, scale = opening, isOwnScroll = false;

  const options = (labels) => Object.entries(labels).map(([value, label]) => new Option(label, value));
  const mode = element("select", { onchange: changed }, ...options(Object.fromEntries(Object.entries(MODES).map(([key, [label]]) => [key, label]))));
  const colour = element("select", { onchange: changed }, ...options("status" in figure.dataset ? { kind: "kind", status: "status" } : { kind: "kind" }));
  const button = (label, name, action) => element("button", { type: "button", ariaLabel: name, onclick: () => { action(); remember(); } }, label);
  const told = element("p", { className: "told", role: "status" });
  figure.prepend(element("div", { className: "filters" },
    element("span", {}, element("label", {}, "A click lights ", mode), " ", element("label", {}, "Colour by ", colour)),
    element("span", {}, button("−", "Zoom out", () => zoom(1 / 1.4)), " ", button("+", "Zoom in", () => zoom(1.4)), " ", button("Fit", "Fit", () => showBox(world)))));
  frame.after(told);
  // A frame of fixed height keeps the page still while the board is zoomed.
  frame.style.height = `${Math.max(frame.offsetHeight, 240)}px`;

  const pointAt = (x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());
  function middle() {
    const { left, top } = frame.getBoundingClientRect();
    return [left + frame.clientLeft + frame.clientWidth / 2, top + frame.clientTop + frame.clientHeight / 2];
  }

  function place(point, wanted, [x, y] = middle()) {
    scale = Math.max(Math.min(wanted, 12), Math.min(frame.clientWidth / world.width, frame.clientHeight / world.height, opening) / 2);
    svg.setAttribute("width", world.width * scale);
    svg.setAttribute("height", world.height * scale);
    const now = new DOMPoint(point.x, point.y).matrixTransform(svg.getScreenCTM());
    frame.scrollBy(now.x - x, now.y - y);
  }

  const zoom = (factor, at = middle()) => place(pointAt(...at), scale * factor, at);
  const showBox = ({ x, y, width, height }, least = 0) => place({ x: x + width / 2, y: y + height / 2 },
    Math.max(least, Math.min(0.96 * frame.clientWidth / width, 0.96 * frame.clientHeight / height, 3.6)));
  const boxOf = (shape) => Object.fromEntries(["x", "y", "width", "height"].map((key) => [key, shape.querySelector("rect")[key].baseVal.value]));
  const foldsAround = (shape) => { const fold = shape.parentElement.closest(".folded"); return fold ? [...foldsAround(fold), fold] : []; };
  const shownAs = (number) => foldsAround(nodes[number])[0] ?? nodes[number];

  function beam(from, to) {
    const [a, b] = [boxOf(from), boxOf(to)].sort((first, second) => first.y - second.y);
    const x0 = a.x + a.width / 2, y0 = a.y + a.height, x1 = b.x + b.width / 2, bend = Math.max((b.y - y0) / 2, 4);
    const path = document.createElementNS(svg.namespaceURI, "path");
    path.setAttribute("d", `M${x0} ${y0}C${x0} ${y0 + bend} ${x1} ${b.y - bend} ${x1} ${b.y}`);
    return path;
  }

  function light() {
    for (const each of [svg, legend]) for (const { value } of colour.options) each.classList.toggle(`by-${value}`, value === colour.value);
    const [label, next] = MODES[mode.value], lit = new Set(chosen < 0 ? [] : [chosen]);
    for (const number of lit) if (mode.value !== "keys" || number === chosen) next(number).forEach((each) => lit.add(each));
    for (const shape of svg.querySelectorAll(".lit")) shape.classList.remove("lit", "chosen");
    for (const number of lit) for (const shape of [nodes[number], ...foldsAround(nodes[number])]) shape.classList.add("lit");
    svg.classList.toggle("selecting", chosen >= 0);
    const ends = chosen < 0 ? [] : [...new Set(next(chosen).map(shownAs))].filter((end) => end !== shownAs(chosen));
    beams.replaceChildren(...ends.map((end) => beam(shownAs(chosen), end)));
    if (chosen < 0) return told.replaceChildren("Click a declaration, or a cluster to fold it. Drag to pan; Ctrl and the wheel zoom.");
    nodes[chosen].classList.add("chosen");
    const link = element("a", { href: nodes[chosen].getAttribute("href") }, element("code", {}, nodes[chosen].dataset.name));
    told.replaceChildren(link, `, with ${label}: ${lit.size - 1} more on this board.`);
  }

  function remember() {
    const { x, y } = pointAt(...middle());
    const state = new URLSearchParams({ mode: mode.value, colour: colour.value, region: [x, y, frame.clientWidth / scale].map((n) => n.toFixed(1)) });
    if (chosen >= 0) state.set("select", nodes[chosen].dataset.name);
    for (const cluster of clusters) {
      const isFolded = cluster.classList.contains("folded");
      if (isFolded !== closedAtFirst.has(cluster)) state.append(isFolded ? "fold" : "open", cluster.dataset.key);
    }
    history.replaceState(null, "", `#board&${state}`);
  }

  function changed() {
    light();
    remember();
  }

  function recall() {
    const isAddressed = location.hash.startsWith("#board&");
    const state = new URLSearchParams(isAddressed ? location.hash.slice(7) : ""), name = state.get("select");
    mode.value = Object.hasOwn(MODES, state.get("mode")) ? state.get("mode") : "tcb";
    colour.value = [...colour.options].some(({ value }) => value === state.get("colour")) ? state.get("colour") : colourAtFirst;
    for (const cluster of clusters) {
      const [toFold, toOpen] = ["fold", "open"].map((key) => state.getAll(key).includes(cluster.dataset.key));
      cluster.classList.toggle("folded", toFold || (closedAtFirst.has(cluster) && !toOpen));
    }
    const exact = nodes.findIndex((node) => node.dataset.name === name);
    chosen = exact >= 0 ? exact : new Map(former).get(name) ?? -1;
    const [x, y, width] = (state.get("region") ?? "").split(",").map(Number);
    if (width > 0 && Number.isFinite(x + y)) place({ x, y }, frame.clientWidth / width);
    else if (chosen >= 0) {
      for (const fold of foldsAround(nodes[chosen])) fold.classList.remove("folded");
      showBox(boxOf(nodes[chosen]));
    }
    light();
    const gone = [...state.getAll("fold"), ...state.getAll("open")].filter((key) => !clusters.some((cluster) => cluster.dataset.key === key));
    if (name && chosen < 0) gone.unshift(name);
    if (gone.length) told.prepend(`${gone.join(", ")} is not on this board any more. `);
    if (name && exact < 0 && chosen >= 0) told.prepend(`${name} was renamed. `);
    if (isAddressed) figure.scrollIntoView({ block: "center" });
  }

  let drag, timer;
  frame.addEventListener("pointerdown", (event) => { isOwnScroll = true; drag = event.pointerType === "mouse" ? { moved: 0 } : undefined; });
  frame.addEventListener("pointermove", (event) => {
    if (!drag || event.buttons !== 1) return;
    drag.moved += Math.abs(event.movementX) + Math.abs(event.movementY);
    frame.scrollBy(-event.movementX, -event.movementY);
  });
  frame.addEventListener("dragstart", (event) => event.preventDefault());
  frame.addEventListener("click", (event) => {
    if (event.target.closest(".remark")) return;
    event.preventDefault();
    const wasDragged = drag?.moved > 4, node = event.target.closest(".node"), cluster = event.target.closest(".cluster");
    drag = undefined;
    if (wasDragged) return;
    if (node) chosen = nodes[chosen] === node ? -1 : nodes.indexOf(node);
    else if (cluster?.classList.contains("folded")) {
      cluster.classList.remove("folded");
      showBox(boxOf(cluster), cluster.querySelector(".folded") ? 0 : 2.8);
    } else if (chosen >= 0) chosen = -1;
    else cluster?.classList.add("folded");
    changed();
  });
  frame.addEventListener("wheel", (event) => {
    isOwnScroll = true;
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 300), [event.clientX, event.clientY]);
    remember();
  }, { passive: false });
  frame.addEventListener("keydown", () => { isOwnScroll = true; });
  frame.addEventListener("scroll", () => { clearTimeout(timer); if (isOwnScroll) timer = setTimeout(remember, 150); });
  // A folded cluster hides its links from the keyboard, so it takes their place.
  for (const cluster of clusters) {
    const lid = cluster.querySelector(".lid");
    Object.assign(lid, { tabIndex: 0, role: "button" });
    lid.addEventListener("keydown", (event) => event.key === "Enter" && lid.dispatchEvent(new MouseEvent("click", { bubbles: true })));
  }
  addEventListener("hashchange", () => location.hash.startsWith("#board&") && recall());
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
  recall();
}
