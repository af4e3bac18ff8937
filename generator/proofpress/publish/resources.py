"""Where the templates, style sheets and fonts are installed."""

import functools
from importlib import resources
from pathlib import Path

from proofpress.base.cache import code_digest
from proofpress.base.digest import digest_of

TEMPLATES = Path(str(resources.files("proofpress.templates")))
STYLES = Path(str(resources.files("proofpress.styles")))


@functools.cache
def design_digest() -> str:
    """Stands in a cache key for everything that decides how a document looks."""
    from importlib.metadata import version

    files = sorted(
        file for folder in (TEMPLATES, STYLES) for file in (*folder.glob("*.*"), *folder.glob("agents/*"))
    )
    fonts = sorted((file.name, file.stat().st_size) for file in (STYLES / "fonts").iterdir())
    engines = [version(name) for name in ("typst", "weasyprint", "math-core", "fonttools")]
    return digest_of(
        code_digest("publish", "document"), [file.read_bytes() for file in files], fonts, engines
    )
