// Filters the activity by declaration, and keeps the filter in the address. The rest needs no script.
const form = document.querySelector(".filters");
const field = form.elements.declaration;
const events = [...document.querySelectorAll(".events > li")].map((item) => [item, item.dataset.about.split("\n")]);
const known = new Set(events.flatMap(([, names]) => names));

function filter() {
  const wanted = field.value.trim();
  const fits = (name) => (known.has(wanted) ? name === wanted : name.toLowerCase().includes(wanted.toLowerCase()));
  for (const [item, names] of events) item.hidden = wanted !== "" && !names.some(fits);
  document.getElementById("none").hidden = wanted === "" || events.some(([item]) => !item.hidden);
}

function fromAddress() {
  field.value = new URLSearchParams(location.hash.slice(1)).get("declaration") ?? "";
  filter();
}

for (const name of [...known].filter(Boolean).sort()) field.list.append(new Option(name));
field.parentElement.hidden = false;
field.addEventListener("input", () => {
  history.replaceState(null, "", `#${field.value ? new URLSearchParams({ declaration: field.value }) : ""}`);
  filter();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", fromAddress);
fromAddress();
