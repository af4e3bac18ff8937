"""What a reader of a PDF gets."""

import io
import re
import subprocess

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

    def bookmarks(self, items=None):
        for item in self.outline if items is None else items:
            yield from self.bookmarks(item) if isinstance(item, list) else [item]

    def links(self):
        return [note.get_object() for page in self.pages for note in page.get("/Annots", [])]
