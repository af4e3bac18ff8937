"""Writing a post, and deciding a proposed version of a note."""

import contextlib
import unicodedata
from collections.abc import Iterator

import msgspec
from msgspec import Struct, structs

from proofpress.base.digest import digest, digest_of
from proofpress.base.errors import ConflictError, InputError, NotFoundError, nearest
from proofpress.base.files import write_atomically
from proofpress.document.view import Prose
from proofpress.graph.drafts import Draft, checked, fingerprint_of
from proofpress.graph.posts import DECLARATION, Fingerprint, Post, Reason, is_own
from proofpress.graph.records import Author
from proofpress.operations.keeping import appending, recording
from proofpress.operations.post_index import PostIndex
from proofpress.operations.project import Project
from proofpress.operations.recording import author_named
from proofpress.operations.spaces import Space, searching
from proofpress.review.folder import ReviewFolder
from proofpress.review.logs import LogWriter
from proofpress.review.notes import with_body
from proofpress.review.saved_text import as_saved, read_typed


class Receipt(Struct, kw_only=True):
    id: str
    replayed: bool
    at: str
    delivered: list[str]
    decides: bool
    """Whether it is the `go` or `veto` that settled a version."""
    strangers: list[str]
    """Recipients who have recorded nothing here, and so may be misspelt."""


def post(project: Project, author: Author, draft: Draft) -> Receipt:
    project.refuse_writing()
    draft = checked(draft)
    sent = digest(msgspec.json.encode(draft, order="sorted")) if draft.idempotency_key else ""
    space = Space(project)

    def replayed() -> Receipt | None:
        earlier = space.posts.with_key(author, draft.idempotency_key) if draft.idempotency_key else None
        if earlier and earlier.sent != sent:
            raise ConflictError(
                f"Idempotency conflict: that key belongs to the post {earlier.id}, which says something "
                "else. Use a new key for each post."
            )
        return _receipt(project, space.posts, earlier, is_replayed=True) if earlier else None

    def write(log: LogWriter, fingerprints: tuple[Fingerprint, ...]) -> Receipt:
        review, posts = ReviewFolder(project.review.path), space.posts
        made, accepted = _made(review, posts, author, draft)
        append, receipt = log.posting(posts.damage), _receipt(project, posts, made)
        if accepted:
            # The note comes first. If this stops between the two, the same `go` can be sent again.
            file = review.file_of("notes", accepted.note, ".md")
            write_atomically(file, as_saved(with_body(read_typed(file), accepted.body)))
        made = append(structs.replace(made, fingerprints=fingerprints, sent=sent))
        return structs.replace(receipt, id=made.id, at=made.at)

    # First without the project, which may have changed since; then again under the lock.
    if receipt := searching([space], replayed):
        return receipt
    with _writing(project, author, draft) as writer:
        return searching([space], lambda: replayed() or write(*writer))


@contextlib.contextmanager
def _writing(
    project: Project, author: Author, draft: Draft
) -> Iterator[tuple[LogWriter, tuple[Fingerprint, ...]]]:
    """Only a post that names a declaration needs the project. Its build is kept, to follow renames."""
    given = tuple(map(fingerprint_of, draft.fingerprints))
    if all(each.scheme != DECLARATION for each in given):
        with appending(project, author) as log:
            yield log, given
        return
    graph = (loaded := project.current()).graph
    named = (
        Fingerprint(DECLARATION, graph.follow(each.value) or graph.resolve(each.value))
        if each.scheme == DECLARATION
        else each
        for each in given
    )
    fingerprints = tuple(dict.fromkeys(named))
    with recording(project, loaded, author) as (log, _):
        yield log, fingerprints


def _made(review: ReviewFolder, posts: PostIndex, author: Author, draft: Draft) -> tuple[Post, Post | None]:
    """With the version that it accepts, if any."""
    to = tuple(dict.fromkeys(author_named(name, False).name for name in draft.to))
    fields = structs.asdict(draft)
    fields.update(idempotency_key=draft.idempotency_key or "", fingerprints=(), to=to)
    made = Post(**fields, by=author.name, agent=author.is_agent)
    if author.name.casefold() in map(str.casefold, to):
        raise InputError("A post cannot be sent to its own author.")
    if made.supersedes or made.retracts:
        earlier = posts.need(made.bears_on, "the one to supersede or retract")
        if not is_own(made, earlier):
            raise InputError(
                f"The post {earlier.id} is {earlier.by}'s. Reply to it, in place of correcting it."
            )
        if earlier.kind == "version" or earlier.decides:
            raise InputError("A version, or the decision on one, cannot be taken back. Propose another.")
    parent = posts.need(made.reply_to, "the one to reply to") if made.reply_to else None
    mail: list[tuple[str, Reason]] = [(name, "to") for name in to]
    mail += [(parent.by, "reply")] if parent else []
    mail += [(posts.need(source, "a source").by, "cited") for source in made.sources]
    if made.kind == "version":
        made = structs.replace(made, note=(identity := made.note.removeprefix("note:")))
        note = _note(review, identity)
        made = structs.replace(made, base=digest_of(note.text))
        mail += [(note.by, "version")] if note.by else []
    elif parent and parent.kind == "version" and made.kind in ("go", "veto"):
        made = structs.replace(made, decides=_decides(review, posts, made, parent))
    firsts = {name.casefold(): (name, reason) for name, reason in reversed(mail)}
    delivered = tuple(each for key, each in reversed(firsts.items()) if key != author.name.casefold())
    return structs.replace(made, delivered=delivered), parent if made.decides and made.kind == "go" else None


def _decides(review: ReviewFolder, posts: PostIndex, answer: Post, version: Post) -> bool:
    """A note that names no author is any person's to decide."""
    note = _note(review, version.note)
    if not (Author(note.by, note.agent).identity == answer.author.identity if note.by else not answer.agent):
        return False
    if answer.supersedes or answer.retracts:
        raise InputError("The decision on a version cannot also supersede or retract a post.")
    if (decision := posts.info(version).decision) != "open":
        raise ConflictError(f"That version has had its {decision} already.")
    is_applied = note.text == unicodedata.normalize("NFC", version.body).strip("\n")
    if answer.kind == "go" and digest_of(note.text) != version.base and not is_applied:
        raise ConflictError(
            f"The note {version.note} has changed since that version was proposed. Ask for another."
        )
    return True


def _note(review: ReviewFolder, identity: str) -> Prose:
    if identity not in review.notes:
        raise NotFoundError(f"There is no note named {identity[:100]!r}.", nearest(identity, review.notes))
    return review.notes[identity]


def _receipt(project: Project, posts: PostIndex, made: Post, is_replayed: bool = False) -> Receipt:
    standing = project.standing if made.to else None
    known = {*(each.by for each in standing.records), *(standing.policy.reviewers or ())} if standing else ()
    strangers = [
        n for n in made.to if n.casefold() not in map(str.casefold, known) and not posts.has_author(n)
    ]
    return Receipt(
        id=made.id,
        replayed=is_replayed,
        at=made.at,
        delivered=[name for name, _ in made.delivered],
        decides=made.decides,
        strangers=strangers,
    )
