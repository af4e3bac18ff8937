// Completes the lists of what a declaration uses and what uses it, of which a page holds only the first few.
async function completeLists(details) {
  const modules = await part("modules"), id = details.closest("article").id, known = new Map();
  const byNumber = new Map(Object.entries(modules).map(([module, about]) => [about[3], module]));
  async function namesIn(module) {
    if (!known.has(module)) known.set(module, whole((await part(`names-${modules[module][1]}`))[module]).map(([name]) => name));
    return known.get(module);
  }
  const here = document.querySelector("h1").dataset.module, own = await namesIn(here);
  const position = own.findIndex((name) => anchorOf(name) === id), space = own[position].replace(/[^.]*$/, "");
  const sides = (await part(`links-${modules[here][3]}`))[position];
  for (const more of details.querySelectorAll("i")) {
    const all = new DocumentFragment();
    for (const [, number, index] of sides[Number(more.parentNode.textContent.startsWith("Used by"))].matchAll(/(\w+)\.(\w+)/g)) {
      const module = byNumber.get(number), name = (await namesIn(module))[parseInt(index, 16)];
      const href = new URL(`${modules[module][0]}#${encodeURIComponent(anchorOf(name))}`, root);
      all.append(all.firstChild ? ", " : "", element("a", { href }, name.startsWith(space) ? name.slice(space.length) : name));
    }
    if (all.firstChild) more.replaceWith(all);
  }
}

// If the index cannot be loaded, the count stays.
addEventListener("toggle", ({ target }) => target.matches(".links[open]:has(i)") && completeLists(target).catch(() => {}), true);
