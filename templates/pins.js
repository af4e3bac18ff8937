// Dragging a declaration, or a cluster by its label, pins it on a view's board.
const svg = document.querySelector("figure.whole svg:has([data-at])");
const undoKey = `undo ${viewHere}`, undoable = () => JSON.parse(sessionStorage[undoKey] ?? "[]");
const undo = button("Undo", telling(async () => {
  const steps = undoable(), { previous, ...pin } = steps.pop();
  remember(steps);
  await record("pin", { ...pin, at: previous, expected: pin.at });
}));

function remember(steps) {
  sessionStorage[undoKey] = JSON.stringify(steps.slice(-50));
  undo.disabled = !steps.length;
}

async function pin(shape, at) {
  const pinned = { view: viewHere, name: shape.dataset.name ?? shape.dataset.key, cluster: !shape.dataset.name, at };
  try {
    const { previous } = await record("pin", pinned);
    remember([...undoable(), { ...pinned, previous }]);
  } catch (error) {
    shape.removeAttribute("transform");
    tell(error.message);
  }
}

const moved = (shape, x, y) => shape.dataset.at.split(",").map((each, axis) => Math.round((Number(each) + [x, y][axis]) * 10) / 10);

function startDragging(press) {
  const shape = press.target.closest(".node, .label, .lid")?.closest("[data-at]");
  if (!shape || press.button || press.pointerType === "touch") return;
  press.stopPropagation();
  const scale = svg.getScreenCTM().a, ended = new AbortController(), { signal } = ended;
  const offset = (event) => [(event.clientX - press.clientX) / scale, (event.clientY - press.clientY) / scale];
  addEventListener("pointermove", (event) => {
    if (Math.hypot(...offset(event)) * scale > 4) shape.classList.add("dragged");
    if (shape.classList.contains("dragged")) shape.setAttribute("transform", `translate(${offset(event)})`);
  }, { signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => {
    ended.abort();
    if (!shape.classList.contains("dragged")) return;
    shape.classList.remove("dragged");
    if (type === "pointercancel") return shape.removeAttribute("transform");
    addEventListener("click", (click) => { click.stopPropagation(); click.preventDefault(); }, { capture: true, signal: AbortSignal.timeout(50) });
    pin(shape, moved(shape, ...offset(event)));
  }, { signal });
}

function nudge(event) {
  const shape = event.target.closest(".node"), step = { ArrowLeft: [-14, 0], ArrowRight: [14, 0], ArrowUp: [0, -14], ArrowDown: [0, 14] }[event.key];
  if (!shape || !((step && event.shiftKey) || event.key === "Delete")) return;
  event.preventDefault();
  pin(shape, step ? moved(shape, ...step) : null);
}

deskParts.push(() => {
  if (!svg || !viewHere) return;
  svg.classList.add("movable");
  svg.addEventListener("pointerdown", startDragging);
  svg.addEventListener("keydown", nudge);
  remember(undoable());
  svg.closest("figure").querySelector(".filters > span:last-child").prepend(undo, " ");
  svg.closest("figure").querySelector(".told").after(element("p", { className: "told" },
    "Drag a declaration, or a cluster by its label, to pin it: the document is read from the bottom up. Shift with an arrow key does so too, and Delete unpins."));
});
