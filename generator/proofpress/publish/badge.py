"""A target's state as a small picture for a README."""

from proofpress.document.report import tone_of
from proofpress.graph.assessment import Assessment, State, changed_since
from proofpress.publish.design import Design

_LETTER_WIDTH = 6.2
_PADDING = 7
_COLOURS = {"good": "#1f7a41", "warning": "#96590f", "bad": "#b3261e"}
_WORDS: dict[State, str] = {
    "disputed": "has comments",
    "unread": "not all read",
    "unchecked": "kernel skipped",
    "unproved": "rests on a sorry",
    "damaged": "log damaged",
    "missing": "target gone",
}


def badge(assessment: Assessment, design: Design) -> bytes:
    assumes = any(hazard.kind in ("axiom", "native") for hazard in assessment.hazards)
    complete = "complete, with axioms" if assumes else "complete"
    complete += f"; {changed_since(len(assessment.underneath))}" * bool(assessment.underneath)
    progress = (
        complete if assessment.complete else f"{assessment.approved} of {len(assessment.members)} approved"
    )
    texts = ("statement review", _WORDS.get(assessment.state, progress))
    return design.render(
        "badge.svg",
        title=f"{assessment.name}: {assessment.verdict}",
        texts=texts,
        widths=[round(len(text) * _LETTER_WIDTH) + 2 * _PADDING for text in texts],
        padding=_PADDING,
        colour=_COLOURS[tone_of(assessment)],
    ).encode()
