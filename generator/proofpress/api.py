"""The Python interface: the functions that the commands call. See `docs/python.md`."""

from proofpress.base.errors import InputError
from proofpress.document.comparison import Diff, TargetChange
from proofpress.document.receipts import GAPS, Badge
from proofpress.document.timeline import Event, Lost, Moment
from proofpress.operations.findings import Item
from proofpress.operations.history import activity, diff, history
from proofpress.operations.lost import lost
from proofpress.operations.project import Project
from proofpress.operations.reviewing import Progress, status
from proofpress.operations.verifying import Verification, verify, verify_document, verify_site

__all__ = [
    "GAPS",
    "Badge",
    "Diff",
    "Event",
    "InputError",
    "Item",
    "Lost",
    "Moment",
    "Progress",
    "Project",
    "TargetChange",
    "Verification",
    "activity",
    "diff",
    "history",
    "lost",
    "status",
    "verify",
    "verify_document",
    "verify_site",
]
