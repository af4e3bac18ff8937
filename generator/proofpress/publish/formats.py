"""One Document in each format."""

import msgspec

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.document.model import Document
from proofpress.publish.design import DEFAULT, Design
from proofpress.publish.html import standalone_html
from proofpress.publish.markdown import markdown
from proofpress.publish.stamp import Engine, Format, Stamp, stamped
from proofpress.publish.typst_pdf import typst_pdf
from proofpress.publish.weasyprint_pdf import weasyprint_pdf

MOST_CACHED = 512 * 2**20
"""Bytes of PDFs."""

_ENGINES = {"typst": typst_pdf, "weasyprint": weasyprint_pdf}


def write(document: Document, form: Format, engine: Engine = "typst", design: Design = DEFAULT) -> bytes:
    data = _content(document, form, engine, design)
    if form == "json" or not document.receipt:
        return data
    return stamped(data, Stamp(document.receipt, form, engine if form == "pdf" else "typst"))


def pdf_key(document: Document, engine: Engine, design: Design) -> str:
    return digest_of(design.digest, engine, document)


def is_typeset(document: Document, engine: Engine, design: Design) -> bool:
    return cache.load("pdfs", pdf_key(document, engine, design), bytes) is not None


def _content(document: Document, form: Format, engine: Engine, design: Design) -> bytes:
    match form:
        case "json":
            return msgspec.json.encode(document) + b"\n"
        case "md":
            return markdown(document).encode()
        case "html":
            return standalone_html(document, design).encode()
        case "pdf":
            if (pdf := cache.load("pdfs", key := pdf_key(document, engine, design), bytes)) is None:
                cache.store("pdfs", key, pdf := _ENGINES[engine](document, design))
                cache.trim("pdfs", MOST_CACHED)
            return pdf
