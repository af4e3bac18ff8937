"""A compiled project as a Build, through the cache."""

from msgspec.structs import replace

from proofpress.base.digest import digest_of
from proofpress.graph.model import Build, build_id
from proofpress.graph.standing import Trust
from proofpress.lean import package
from proofpress.lean.assemble import Assembly
from proofpress.lean.assembled import load_modules, store_modules
from proofpress.lean.readings import Readings
from proofpress.lean.workspace import Workspace


class Compiled:
    """What `lake build` left. Only `read` is slow."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        places = [(workspace.source(m).package, workspace.relative_file(m)) for m in workspace.order]
        keys = [*map(workspace.key, workspace.order)]
        self._modules_key = digest_of(keys, places, workspace.project, workspace.roots)
        dependencies = workspace.manifest.packages if workspace.manifest and workspace.packages else []
        self._without_modules = Build(
            id="",
            project=workspace.project_name,
            roots=workspace.roots,
            modules=[],
            libraries=workspace.libraries,
            toolchain=f"Lean {workspace.version}",
            dependencies={each.name: each.rev for each in dependencies if each.rev},
            commit=package.commit_of(workspace.folder) if workspace.packages else None,
            unreached=workspace.unreached(),
            sources=package.source_files(workspace.folder) if workspace.packages else [],
        )

    @property
    def key(self) -> str:
        """Stands for all that `read` gives, but for the trust."""
        return digest_of(self._modules_key, self._without_modules)

    def read(self, trust: Trust) -> Build:
        key = digest_of(self._modules_key, trust)
        if cached := load_modules(key):
            digests, modules = cached
        else:
            with Readings(self.workspace) as readings:
                modules = Assembly(readings, trust).modules()
            digests = [*map(digest_of, modules)]
            if not readings.unparsed:
                store_modules(key, digests, modules)
        identity = build_id(digests, self.workspace.libraries)
        return replace(self._without_modules, id=identity, modules=modules, digests=digests)
