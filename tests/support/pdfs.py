"""What a reader of a PDF gets."""

import io
import re
import subprocess
from itertools import combinations

import pypdf


def _poppler(data, *options):
    return subprocess.run(
        ["pdftotext", *options, "-", "-"], input=data, capture_output=True, check=True
    ).stdout


class Pdf(pypdf.PdfReader):
    def __init__(self, data):
        super().__init__(io.BytesIO(data))
        self.data = data
        self.text = _poppler(data, "-raw").decode()
        self.page_texts = self.text.split("\f")[:-1]

    def holds(self, text):
        """Wherever its lines break."""
        return "".join(text.split()) in "".join(self.text.split())

    def right_edge(self):
        """Of the text, in points."""
        return max(map(float, re.findall(rb'xMax="([0-9.]+)"', _poppler(self.data, "-bbox"))))

    def overlaps(self):
        """The pairs of words that are printed over each other."""
        found = []
        for page in _poppler(self.data, "-bbox").decode().split("<page"):
            words = re.findall(r'xMin="(.+)" yMin="(.+)" xMax="(.+)" yMax="(.+)">(.+)</word>', page)
            boxes = [(*map(float, box), word) for *box, word in words]
            found += [
                (a[4], b[4])
                for a, b in combinations(boxes, 2)
                if min(a[2], b[2]) - max(a[0], b[0]) > 1 and min(a[3], b[3]) - max(a[1], b[1]) > 5
            ]
        return found

    def bookmarks(self, items=None):
        for item in self.outline if items is None else items:
            yield from self.bookmarks(item) if isinstance(item, list) else [item]

    def links(self):
        return [note.get_object() for page in self.pages for note in page.get("/Annots", [])]
