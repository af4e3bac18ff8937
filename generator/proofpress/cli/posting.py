"""The commands for posts and search."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from proofpress.cli import terminal
from proofpress.cli.options import (
    author_of,
    caller_of,
    json_option,
    with_author_options,
    with_project,
    with_projects,
)

if TYPE_CHECKING:
    from proofpress.operations.project import Project
    from proofpress.operations.seeking import Found
    from proofpress.operations.spaces import Hit

_fingerprint_option = click.option(
    "--fingerprint",
    "fingerprints",
    multiple=True,
    metavar="SCHEME:VALUE",
    help="Such as lean.decl:NAME; repeatable.",
)
_detail_option = click.option(
    "--detail",
    type=click.Choice(["ids", "snippets", "full"], case_sensitive=False),
    help="Default: snippets.",
)
_limit_option = click.option("--limit", default=20, metavar="N", help="Up to 50. Default: 20.")
_budget_option = click.option(
    "--token-budget", default=8_000, metavar="N", help="Up to 65,536. Default: 8,000."
)


def _json_object(_: click.Context, __: click.Parameter, text: str) -> dict[str, Any]:
    import msgspec

    try:
        return msgspec.json.decode(text.encode(), type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"this is not a JSON object: {error}.") from None


@click.command(
    epilog="Example: proofpress post --kind warn --title 'Allows 0' --fingerprint lean.decl:Primes.Prime"
)
@click.option("--kind", required=True, metavar="KIND", help="Such as obs, result, fail, question or finding.")
@click.option("--title", required=True, metavar="TEXT", help="The point.")
@click.option("-m", "--message", "body", default="", metavar="TEXT", help="Its body.")
@_fingerprint_option
@click.option(
    "--data", default="{}", callback=_json_object, metavar="JSON", help="An object; never searched."
)
@click.option("--budget", metavar="TEXT", help="The capacity that you have left.")
@click.option("--run-id", default="", metavar="UUID", help="The same on all the posts of one run.")
@click.option("--reply-to", default="", metavar="ID", help="The post that it answers.")
@click.option("--to", multiple=True, metavar="NAME", help="Put it in their mailbox; repeatable.")
@click.option("--supersedes", default="", metavar="ID", help="A post of yours that it replaces.")
@click.option("--retracts", default="", metavar="ID", help="A post of yours that it withdraws.")
@click.option("--note", default="", metavar="ID", help="The note that a version is for.")
@click.option(
    "--idempotency-key", metavar="KEY", help="Sent again with the same content, nothing is written."
)
@json_option
@with_author_options
@with_project
def post(project: "Project", as_json: bool, by: str | None, agent: bool, **fields: Any) -> None:
    """Leave a finding, a question or a hand-over for the next run, and print its id."""
    from proofpress.graph.drafts import Draft
    from proofpress.operations import posting

    receipt = posting.post(project, author_of(project, by, agent), Draft(**fields))
    for name in receipt.strangers:
        terminal.echo(f"Warning: {name} has recorded nothing here. The post waits under that name.", err=True)
    terminal.echo_json(receipt) if as_json else terminal.echo(receipt.id)


@click.command(epilog="Example: proofpress seek rational root --fingerprint lean.decl:Primes.HasRationalSqrt")
@click.argument("words", nargs=-1)
@_fingerprint_option
@click.option(
    "--fingerprint-prefix", default="", metavar="SCHEME:START", help="At least six bytes of a value."
)
@click.option("--id", "ids", multiple=True, metavar="ID", help="Fetch this hit in full; repeatable.")
@click.option(
    "--kind", "kinds", multiple=True, metavar="KIND", help="A post's, or post, opinion, note, declaration."
)
@click.option("--author", default="", metavar="NAME", help="Only what they wrote.")
@_detail_option
@_limit_option
@_budget_option
@json_option
@with_author_options
@with_projects
def seek(
    projects: "list[Project]",
    words: tuple[str, ...],
    as_json: bool,
    by: str | None,
    agent: bool,
    **fields: Any,
) -> None:
    """Search posts, opinions, notes and declarations. Repeat --review to search several folders."""
    from proofpress.operations import seeking
    from proofpress.operations.recording import author_named

    reader = author_named(by, agent) if by else None
    found = seeking.seek(projects, seeking.Search(words=" ".join(words), **fields), reader)
    _echo(found, as_json, with_space=len(projects) > 1)


@click.command(epilog="Example: proofpress mailbox --as 'Sample agent' --agent")
@click.option("--after", default="", metavar="ID", help="Only what came after this post.")
@_detail_option
@_limit_option
@_budget_option
@json_option
@with_author_options
@with_project
def mailbox(project: "Project", after: str, as_json: bool, by: str | None, agent: bool, **page: Any) -> None:
    """List the posts that were sent to you, answer you or cite you, oldest first."""
    from proofpress.operations import seeking

    _echo(seeking.mailbox(project, caller_of(project, by, agent), seeking.Page(**page), after), as_json)


def _echo(found: "Found", as_json: bool, with_space: bool = False) -> None:
    if as_json:
        terminal.echo_json(found)
        return
    for hit in found.hits:
        terminal.echo(f"{hit.id}  {hit.kind}" + f"  in {hit.space}" * with_space, colour="blue")
        terminal.echo(terminal.indented("".join(f"{line}\n" for line in _lines(hit))))
    for gap in found.gaps:
        terminal.echo(f"Gap: {gap}", err=True)
    if ending := found.truncated_note if found.hits else "Nothing was found.":
        terminal.echo(ending)


def _lines(hit: "Hit") -> Iterator[str]:
    import msgspec

    from proofpress.document.posts import remarks_on

    author = f"{hit.by}{' (agent)' * hit.agent} {hit.at[:10]}".strip()
    marks = [*remarks_on(hit), *["It is on another version."] * hit.stale]
    marks += [f"Delivered for the reason {hit.reason}."] * bool(hit.reason)
    yield from filter(None, [" ".join([author, *marks]).strip()])
    title = "" if hit.kind == "declaration" else hit.title
    finding = (
        [f"{key}: {value}" for key, value in msgspec.structs.asdict(hit.finding).items()]
        if hit.finding
        else []
    )
    data = [msgspec.json.encode(hit.data).decode()] * bool(hit.data)
    for text in filter(None, [title, *finding, hit.body + " …" * hit.cut, *data]):
        yield from (f"│ {line}" for line in text.splitlines())
    if hit.kind != "declaration":
        yield from (" ".join(str(each).split()) for each in hit.fingerprints)


COMMANDS = (post, seek, mailbox)
