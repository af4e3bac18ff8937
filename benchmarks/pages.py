"""Measures a built site as a reader meets it: broken links, the weight of a page, and the search.

python benchmarks/pages.py SITE
"""

import argparse
import gzip
import html
import random
import re
import shutil
import statistics
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright

# From the keystroke to the frame after the one that shows its answer.
_KEYSTROKE = """async text => {
  const field = document.querySelector(".search input"), start = performance.now();
  field.value = text;
  field.dispatchEvent(new Event("input"));
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return [performance.now() - start, document.querySelector(".hits code")?.textContent];
}"""


def attributes(text: str, names: str) -> list[str]:
    return [html.unescape(value) for value in re.findall(rf'<[a-z][^<>]*? (?:{names})="([^"]*)"', text)]


def broken_links(site: Path) -> tuple[int, int]:
    texts = {file: file.read_text("utf-8") for file in site.rglob("*.html")}
    ids = {file: set(attributes(text, "id")) for file, text in texts.items()}
    followed = broken = 0
    for file, text in texts.items():
        for address in (urlsplit(each) for each in set(attributes(text, "href|src"))):
            if not address.scheme:
                target = (file.parent / unquote(address.path)).resolve() if address.path else file
                followed += 1
                broken += not target.is_file() or unquote(address.fragment) not in {"", *ids.get(target, ())}
    return broken, followed


def weights(site: Path) -> list[float]:
    """In KB, with the style sheet, the script and every font."""

    def weight(file: Path) -> float:
        return len(gzip.compress(file.read_bytes())) / 1e3

    shared = sum(
        weight(file) for pattern in ("site.*", "*.woff2") for file in (site / "assets").glob(pattern)
    )
    return sorted(shared + weight(file) for file in site.rglob("*.html"))


def keystrokes(site: Path) -> tuple[list[float], int, int]:
    """The time of each, and how many of the names that were typed came first."""
    pages = (file.read_text("utf-8") for file in sorted((site / "modules").iterdir()))
    names = [html.unescape(name) for text in pages for name in re.findall(r'<article id="([^"~]*)"', text)]
    typed = random.Random(0).sample(names, min(20, len(names)))
    times, first = [], 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((site / "index.html").as_uri())
        page.keyboard.press("/")
        page.keyboard.type("a")
        page.get_by_text(re.compile(r"found\.$")).wait_for()
        page.wait_for_load_state("networkidle")
        for name in typed:
            answers = [page.evaluate(_KEYSTROKE, name[: length + 1]) for length in range(len(name))]
            times += [milliseconds for milliseconds, _ in answers]
            first += answers[-1][1] == name
    return sorted(times), first, len(typed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    site = parser.parse_args().site.resolve()
    print("Broken links and anchors: {:,} of {:,}.".format(*broken_links(site)))
    found = weights(site)
    light = sum(each < 150 for each in found)
    print(
        f"A page with all it loads, gzipped: median {statistics.median(found):.0f} KB, most {found[-1]:.0f};"
    )
    print(f"  {light:,} of {len(found):,} are under 150 KB.")
    times, first, typed = keystrokes(site)
    print(f"{len(times):,} keystrokes: median {statistics.median(times):.0f} ms, slowest {times[-1]:.0f}.")
    print(f"The exact name came first {first} times of {typed}.")


if __name__ == "__main__":
    main()
