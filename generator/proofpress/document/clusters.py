"""The tree of clusters that a view's declarations fall into, by namespace or by module."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from proofpress.document.view import Clustering
from proofpress.graph.graph import Graph
from proofpress.graph.names import components, prefixes

EXTERNAL = "⟨external⟩"


@dataclass(eq=False)
class Cluster:
    key: str
    """Its path, joined by dots. Empty at the top."""
    label: str
    names: list[str] = field(default_factory=list)
    children: "list[Cluster]" = field(default_factory=list)

    def descendants(self) -> "Iterator[Cluster]":
        """Itself and all inside it, parents first."""
        yield self
        for child in self.children:
            yield from child.descendants()


def cluster_tree(
    graph: Graph, names: Collection[str], clustering: Clustering, hidden: Collection[str]
) -> Cluster:
    own = (components(graph[name].plain_name)[:-1] for name in names if name in graph.own)
    namespaces = {prefix for parts in {".".join(parts) for parts in own} for prefix in prefixes(parts)}
    root = Cluster("", "")
    clusters = {"": root}
    for name in graph.in_source_order(names):
        cluster = root
        for part in _path(graph, name, clustering, namespaces):
            key = f"{cluster.key}.{part}" if cluster.key else part
            if key not in clusters:
                clusters[key] = Cluster(key, part)
                cluster.children.append(clusters[key])
            cluster = clusters[key]
        cluster.names.append(name)
    _merge_chains(root)
    _dissolve(root, hidden)
    return root


def _path(graph: Graph, name: str, clustering: Clustering, namespaces: set[str]) -> list[str]:
    declaration = graph[name]
    parts = components(declaration.plain_name)
    if name not in graph.own:
        return [EXTERNAL, *(components(declaration.module)[:2] if clustering == "module" else parts[:-1][:1])]
    if clustering == "module":
        return components(declaration.module)
    return parts if declaration.plain_name in namespaces else parts[:-1]


def _merge_chains(cluster: Cluster) -> None:
    while cluster.key not in ("", EXTERNAL) and not cluster.names and len(cluster.children) == 1:
        only = cluster.children[0]
        cluster.key, cluster.label = only.key, f"{cluster.label}.{only.label}"
        cluster.names, cluster.children = only.names, only.children
    for child in cluster.children:
        _merge_chains(child)


def _dissolve(cluster: Cluster, hidden: Collection[str]) -> None:
    kept: list[Cluster] = []
    lifted: list[Cluster] = []
    for child in cluster.children:
        _dissolve(child, hidden)
        if child.key in hidden:
            cluster.names += child.names
            lifted += child.children
        kept += child.children if child.key in hidden else [child]
    cluster.children = kept
    labels = Counter(child.label for child in kept)
    for child in lifted:
        if labels[child.label] > 1:
            child.label = child.key.removeprefix(f"{cluster.key}.")
