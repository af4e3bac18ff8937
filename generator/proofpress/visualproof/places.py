"""A place in a file of the library."""

from proofpress.document.view import check_place
from proofpress.graph.records import Region


def place_in(page: int | None, region: Region | None) -> tuple[int | None, Region | None]:
    """A region with no area, as a slip of the pointer makes, leaves its page."""
    page = page if page and page > 0 else None
    try:
        check_place(page, region)
    except ValueError:
        return page, None
    return page, region
