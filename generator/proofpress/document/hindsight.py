"""What only the kept builds can tell a document."""

from collections.abc import Mapping

from proofpress.document.receipts import Finding
from proofpress.document.timeline import Look
from proofpress.graph.assessment import Assessment
from proofpress.graph.records import Opinion


class Hindsight:
    """This one knows nothing."""

    def audit(self, opinion: Opinion) -> Mapping[str, Finding]:
        return {}

    def looks(self, target: Assessment) -> list[Look]:
        return []
