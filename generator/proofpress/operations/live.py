"""A project for a server, which is read again only as far as its files have changed."""

from dataclasses import replace

from proofpress.base.git import git
from proofpress.base.stamps import stamp_of
from proofpress.operations.project import Loaded, Project


class _Held(Project):
    loaded: Loaded | None = None
    earlier: Loaded | None = None
    """Of the same sources, with the review as it was."""

    def current(self, quietly: bool = False) -> Loaded:
        if self.loaded is None:
            earlier = self.earlier
            is_compiled = earlier and not earlier.record and not self.is_foreign
            if earlier and is_compiled and earlier.graph.standing.trust == self.standing.trust:
                self.loaded = replace(earlier, binding=self.bound(earlier.graph.build, earlier.library))
            else:
                self.loaded = super().current(quietly=True)
            self.earlier = None
        return self.loaded


class Live:
    def __init__(self, project: Project) -> None:
        self._given = project
        self._held: _Held | None = None
        self._stamps = "", ""
        # A commit changes what a document says of its sources.
        repository = git(project.folder, "rev-parse", "--absolute-git-dir")
        self._commits = [f"{repository}/{name}" for name in ("HEAD", "logs/HEAD")] if repository else []

    def stamps(self) -> tuple[str, str]:
        """Of the sources, and of the review but for its posts."""
        return self._given.stamp() + stamp_of(self._commits), self._given.review.stamp()

    def project(self) -> Project:
        given, before, stamps = self._given, self._held, self.stamps()
        if before is None or stamps != self._stamps:
            self._held = _Held(given.folder, given.review.path, given.chosen_roots, given.saved_graph)
            if before and stamps[0] == self._stamps[0] and before.roots == self._held.roots:
                self._held.earlier = before.loaded or before.earlier
            self._stamps = stamps
        assert self._held
        return self._held
