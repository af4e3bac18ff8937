// Completes the lists of what a declaration uses and what uses it, of which a page holds only the first few.
async function completeLists(details) {
  const modules = await part("modules"), id = details.closest("article").id;
  const namesIn = async (module) => (await part(`names-${modules[module][1]}`))[module].map(([name]) => name);
  const here = document.querySelector("h1").dataset.module, own = await namesIn(here);
  const position = own.findIndex((name) => anchorOf(name) === id), space = own[position].replace(/[^.]*$/, "");
  const [homes, rests] = (await part(`links-${modules[here][2]}`))[here], sides = rests[position];
  for (const more of details.querySelectorAll("i")) {
    const links = [];
    for (const [home, ...positions] of sides[Number(more.parentNode.textContent.startsWith("Used by"))]) {
      const module = homes[home], names = await namesIn(module);
      for (const name of positions.map((each) => names[each])) {
        const href = new URL(`${modules[module][0]}#${encodeURIComponent(anchorOf(name))}`, root);
        links.push(", ", element("a", { href }, name.startsWith(space) ? name.slice(space.length) : name));
      }
    }
    const all = new DocumentFragment();
    for (const piece of links.slice(1)) all.append(piece);
    if (links.length) more.replaceWith(all);
  }
}

// If the index cannot be loaded, the count stays.
addEventListener("toggle", ({ target }) => target.matches(".links[open]:has(i)") && completeLists(target).catch(() => {}), true);
