"""What a loaded build and its review folder give to the documents."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote, urlsplit

from proofpress.base.errors import InputError, some_of
from proofpress.base.git import commits, committers, git, is_refused, public_addresses
from proofpress.base.progress import say
from proofpress.document.anonymity import Anonymiser, credited_in
from proofpress.document.compose import Composer
from proofpress.document.hindsight import Hindsight
from proofpress.document.receipts import Finding
from proofpress.document.scope import Scope
from proofpress.document.timeline import Look
from proofpress.document.view import Settings
from proofpress.graph.assessment import Assessment
from proofpress.graph.graph import Graph
from proofpress.graph.records import Opinion
from proofpress.operations.auditing import Auditor
from proofpress.operations.history import Historian, posts_of
from proofpress.operations.project import Loaded, Project


class _FromKeptBuilds(Hindsight):
    def __init__(self, project: Project, loaded: Loaded) -> None:
        self._auditor = Auditor(project.kept, project.standing.records)
        self._historian = None if loaded.past else Historian(loaded)

    def audit(self, opinion: Opinion) -> Mapping[str, Finding]:
        return self._auditor.audit(opinion)

    def looks(self, target: Assessment) -> list[Look]:
        members = [member.name for member in target.members]
        return self._historian.looks(target.name, members) if self._historian else []


def composer_for(
    project: Project,
    loaded: Loaded,
    scopes: Sequence[Scope],
    targets: Sequence[Assessment],
    settings: Settings,
    anonymous: bool,
    has_review: bool = True,
) -> Composer:
    """Without `has_review` it makes only views, and no post is read."""
    about, notes = project.review.configuration, project.review.notes
    proofs, plain = loaded.details(scopes, targets)
    return Composer(
        graph=loaded.graph,
        proofs=proofs,
        plain=plain,
        settings=settings,
        title=about.title,
        authors=about.authors,
        notice=about.notice,
        docs=about.docs,
        notes={str(n): each for n, each in enumerate(notes.values(), 1)} if anonymous else notes,
        drawable=lambda figure: project.shelf.picture(figure) is not None,
        # A post is free text, with commits and other marks by which its project could be found.
        posts=() if anonymous or not has_review else posts_of(project, loaded),
        source_url=_source_pattern(project, about.source_url),
        past=loaded.past,
        anonymiser=_anonymiser(project, loaded.graph) if anonymous else None,
        hindsight=_FromKeptBuilds(project, loaded),
        arranger=project.review.arranger,
    )


def _source_pattern(project: Project, address: str) -> str:
    """A repository's plain address is read as GitHub's, or as GitLab's if it says so."""
    if not address or "{file}" in address:
        return address
    folder = quote(git(project.folder, "rev-parse", "--show-prefix") or "")
    blob = "-/blob" if "gitlab" in urlsplit(address).netloc else "blob"
    return f"{address.rstrip('/').removesuffix('.git')}/{blob}/{{commit}}/{folder}{{file}}#L{{line}}"


def _anonymiser(project: Project, graph: Graph) -> Anonymiser:
    folder, kept = project.folder, project.kept
    if is_refused(folder):
        raise InputError(
            "git does not read this repository, so its authors and addresses cannot be withheld. "
            f"Run `git status` in {folder}, and do as it says."
        )
    people = {
        *project.review.configuration.authors,
        *committers(folder),
        *(note.by for note in project.review.notes.values()),
        *project.review.people(),
    }
    seen = set(graph.build.digests)
    # The history prints the texts of earlier builds.
    for record in kept.records.values():
        if not kept.damage(record):
            earlier = kept.build(record, without=seen)
            people |= credited_in(earlier.modules)
            seen.update(earlier.digests)
    hashes = [*commits(folder), *(record.commit.hash for record in kept.records.values() if record.commit)]
    anonymiser = Anonymiser(graph, people, public_addresses(folder), hashes)
    if names := anonymiser.names_in_code():
        say(f"Warning: Lean names stay as they are, and these may say who wrote them:{some_of(names)}")
    return anonymiser
