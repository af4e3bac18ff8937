"""A Document as a PDF, by printing its HTML with WeasyPrint."""

import contextlib
import io
from typing import Any

from proofpress.base.errors import InputError
from proofpress.document.model import Document
from proofpress.publish.design import Design
from proofpress.publish.html import standalone_html


def weasyprint_module() -> Any:
    try:
        # Without Pango it prints a banner, on the output that may be carrying the PDF.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError as error:
        raise InputError(
            "WeasyPrint needs the Pango library. Install it (on Debian, libpangoft2-1.0-0), or use "
            f"--engine typst, which does not.\n{error}"
        ) from None
    return weasyprint


def weasyprint_pdf(document: Document, design: Design) -> bytes:
    weasyprint = weasyprint_module()
    only_embedded = weasyprint.urls.URLFetcher(allowed_protocols={"data"})
    page = weasyprint.HTML(
        string=standalone_html(document, design, for_paper=True), url_fetcher=only_embedded
    )
    # The fonts are subsets already, and cutting them again would stamp them with the time.
    pdf: bytes = page.write_pdf(pdf_tags=True, full_fonts=True)
    return pdf
