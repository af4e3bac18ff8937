"""Options that several commands share. The product is imported only when a command runs."""

import functools
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from proofpress.document.view import Settings
    from proofpress.graph.records import Author
    from proofpress.operations.project import Project

Command = Callable[..., None]

_FOLDER = click.Path(file_okay=False, path_type=Path)
_PROJECT_OPTIONS = (
    click.option(
        "-p",
        "--project",
        "folder",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="The Lake project. Default: found upwards from here.",
    ),
    click.option(
        "--review",
        "reviews",
        multiple=True,
        type=_FOLDER,
        metavar="DIR",
        help="The review folder, or a VisualProof site folder. Default: review/ in the project.",
    ),
    click.option(
        "--graph",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Read this graph, which VisualProof saved, in place of the project.",
    ),
    click.option(
        "--root",
        "roots",
        multiple=True,
        metavar="MODULE",
        help="This module and those below it that it imports are the project. Default: the default targets.",
    ),
)
_DOCUMENT_OPTIONS = (
    click.option(
        "--engine",
        type=click.Choice(["typst", "weasyprint"], case_sensitive=False),
        default="typst",
        help="What sets a PDF. Default: typst.",
    ),
    click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="Default: a4."),
    click.option("--margin", type=float, metavar="MM", help="From 10 to 40. Default: 22."),
    click.option("--font-size", type=int, metavar="PT", help="10, 11 or 12. Default: 11."),
    click.option("--code-size", type=float, metavar="PT", help="From 6 to 12, in halves. Default: 8.5."),
    click.option("--contents/--no-contents", default=None, help="A table of contents. Default: yes."),
    click.option(
        "--anonymous", is_flag=True, help="Leave out people's names, the repository and the commit."
    ),
)
_AUTHOR_OPTIONS = (
    click.option(
        "--as", "by", metavar="NAME", help="Who records this. At a terminal, the default is git's user.name."
    ),
    click.option(
        "--agent", is_flag=True, help="It is an AI agent, whose opinions are advice and never count."
    ),
)

json_option = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")


def with_projects(command: Command) -> Command:
    """Gives a command a Project for each review folder that the options name."""

    @functools.wraps(command)
    def run(
        folder: Path | None,
        reviews: tuple[Path, ...],
        roots: tuple[str, ...],
        graph: Path | None,
        **rest: Any,
    ) -> None:
        from proofpress.operations.project import Project

        for review in reviews:
            if not review.is_dir() and command.__name__ not in ("init", "keep", "target"):
                raise click.BadParameter(f"there is no folder {review}.", param_hint="--review")
        first = Project(folder, next(iter(reviews), None), roots, graph)
        command([first, *(Project(folder, review) for review in reviews[1:])], **rest)

    return with_project_options(run)


def with_project_options(command: Command) -> Command:
    return _with(_PROJECT_OPTIONS, command)


def with_project(command: Command) -> Command:
    @functools.wraps(command)
    def run(projects: "list[Project]", **rest: Any) -> None:
        if projects[1:]:
            raise click.BadParameter("only seek and mcp take several.", param_hint="--review")
        command(projects[0], **rest)

    return with_projects(run)


def with_document_options(command: Command) -> Command:
    return _with(_DOCUMENT_OPTIONS, command)


def with_author_options(command: Command) -> Command:
    return _with(_AUTHOR_OPTIONS, command)


def _with(options: Sequence[Callable[[Command], Command]], command: Command) -> Command:
    return functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def author_of(project: "Project", by: str | None, agent: bool) -> "Author":
    """For a command that records."""
    project.refuse_writing()
    return caller_of(project, by, agent)


def caller_of(project: "Project", by: str | None, agent: bool) -> "Author":
    """Only a person at a terminal goes by git's name, so that a script is never taken for the maintainer."""
    from proofpress.base.git import git
    from proofpress.operations.recording import author_named

    if by is None and not agent and sys.stdin.isatty():
        by = git(project.folder, "config", "user.name")
    if by is None:
        raise click.UsageError("Say who you are with --as NAME, and add --agent if it is an AI agent.")
    return author_named(by, agent)


def settings_of(project: "Project", given: dict[str, Any]) -> "Settings":
    """The configured settings, under those given on the command line."""
    import msgspec

    from proofpress.document.view import Settings

    chosen: dict[str, Any] = {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in given.items()
        if value is not None
    }
    try:
        return Settings(**msgspec.structs.asdict(project.review.configuration.document) | chosen)
    except ValueError as error:
        raise click.UsageError(f"{str(error).capitalize()}.") from None
