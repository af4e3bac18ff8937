"""An opinion's receipt, as a page shows it."""

from collections.abc import Mapping

from proofpress.document.differences import change_blocks, changes, telling
from proofpress.document.elision import plain_code
from proofpress.document.model import Block, Fold, Inline, Listing, Paragraph, Quote, Tone
from proofpress.document.receipts import BADGES, GAPS, Badge, Finding
from proofpress.graph.records import Opinion

OWN_CHECK = "A receipt's badges are the publisher's own check. To repeat it, compile a checkout and run"
COMMAND = "proofpress verify --site DIR"

_TONES: dict[Badge, Tone] = {"verified": "good", "damaged": "bad", "reconstructed": "warning"}


def own_check() -> list[Inline]:
    return [Inline("text", f"{OWN_CHECK} "), Inline("code", COMMAND)]


def receipt_blocks(
    opinion: Opinion, findings: Mapping[str, Finding], previous: Opinion | None, said_then: list[Block]
) -> list[Block]:
    """Gaps stand outside the fold, so that paper has them too."""
    judged = opinion.judged
    fields: dict[Badge, list[str]] = {badge: [] for badge in BADGES}
    for field, finding in findings.items():
        fields[finding.badge].append(field)
    summary = [Inline("text", "Receipt.")]
    for badge in (badge for badge in BADGES if fields[badge]):
        name = Inline("text", BADGES[badge], tone=_TONES.get(badge, ""))
        summary += [Inline("text", " "), name, Inline("text", f": {', '.join(fields[badge])}.")]
    shown = filter(None, [judged.context, judged.doc and f"/-- {judged.doc.strip()} -/", judged.source])
    inside: list[Block] = [
        Paragraph([Inline("em", "What was judged")]),
        Listing(plain_code("\n".join(shown))),
        Paragraph([Inline("em", "As Lean elaborated it")]),
        Listing(plain_code(judged.statement)),
    ]
    if previous:
        when = (
            f"since their {'approval' if previous.verdict == 'approve' else 'comment'} of {previous.at[:10]}"
        )
        same = Paragraph([Inline("em", f"No text had changed {when}.")])
        inside += change_blocks(telling(changes(previous.judged, judged)), when) or [same]
        inside += [Paragraph([Inline("em", "What they said then")]), Quote(said_then)] * bool(said_then)
    gaps = dict.fromkeys(GAPS[finding.gap] for finding in findings.values() if finding.gap)
    return [
        Fold(summary, [*inside, Paragraph(own_check())]),
        *(Paragraph([Inline("em", gap)]) for gap in gaps),
    ]
