"""The activity as an Atom feed. Its links are relative to its own address."""

from proofpress.base.digest import digest_of
from proofpress.document.model import Block, Document, Listing, Note, Paragraph, Quote, in_reading_order
from proofpress.publish.design import Design
from proofpress.publish.lettering import Lettering

MOST_ENTRIES = 100


def feed(activity: Document, design: Design) -> bytes:
    notes = [part for _, part in in_reading_order(activity.items) if isinstance(part, Note)][:MOST_ENTRIES]
    project = activity.head.project
    values = {"identity": digest_of(activity.head.roots)[:16], "project": project, "notes": notes}
    return design.render("feed.xml", words=_words, text=_text, **values).encode()


def _text(text: str) -> str:
    """XML has no place for these two, nor for control characters."""
    return Lettering().prose(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _words(blocks: list[Block]) -> str:
    def of(block: Block) -> str:
        match block:
            case Paragraph():
                return "".join("\n" if inline.t == "br" else inline.s for inline in block.inl)
            case Quote():
                return _words(block.blocks)
        return block.code.text if isinstance(block, Listing) else ""

    return _text("\n\n".join(map(of, blocks)))
