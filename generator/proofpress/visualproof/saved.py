"""The build to be shown: a saved graph, or the newest of a site folder's history."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from proofpress.base.errors import InputError
from proofpress.graph.model import Build
from proofpress.review.blobs import MAX_BLOB
from proofpress.visualproof.assemble import assemble
from proofpress.visualproof.files import UnreadableError, decoded, unpacked
from proofpress.visualproof.nodes import Extraction, Named, Saved, placing
from proofpress.visualproof.snapshots import Snapshots

_SCHEMA = 1


def newest_build(snapshots: Snapshots) -> Build:
    """If it cannot be read, an empty one that says why. An older one could pass for the present."""
    cause = "This VisualProof folder keeps no history."
    for record in list(snapshots.records.values())[:1]:
        try:
            return snapshots.build(record)
        except UnreadableError as error:
            cause = f"The newest build cannot be read: {error.cause}"
    gap = f"{cause} So there is no graph. Give a saved one with --graph."
    return replace(assemble(Extraction([], [], [], {}), {}, ""), gaps=[gap])


def saved_build(file: Path, snapshots: Snapshots | None) -> Build:
    """It holds no texts, so each module takes that of a snapshot which compiled the same."""
    if file.stat().st_size > MAX_BLOB:
        raise InputError(f"{file} is larger than {MAX_BLOB // 2**20} MiB.")
    try:
        data = file.read_bytes()
        saved = decoded(unpacked(data, str(file)) if file.suffix == ".gz" else data, Saved)
        graph = saved.extraction()
    except (ValueError, LookupError) as error:
        cause = "it refers to what it does not hold" if isinstance(error, LookupError) else error
        raise InputError(
            f"{file} is no extraction of VisualProof's, nor a whole answer of its history/graph: {cause}."
        ) from None
    if saved.schema != _SCHEMA:
        raise InputError(
            f"{file} has schema {saved.schema}, and this Proofpress reads {_SCHEMA}. Upgrade it."
        )
    whole = snapshots and _lend_texts(graph, saved, file.name.partition(".")[0], snapshots)
    build = assemble(graph, snapshots.earlier if snapshots else {}, "a graph that VisualProof saved")
    if snapshots and whole:
        record = snapshots.find(str(whole))
        return replace(build, toolchain=record.toolchain, commit=record.commit)
    return build


def _lend_texts(graph: Extraction, saved: Saved, stem: str, snapshots: Snapshots) -> int | None:
    """Gives the number of the snapshot that the graph says it is, if any."""
    claimed = saved.snapshot.get("id") if isinstance(saved.snapshot, dict) else saved.snapshot
    entries = snapshots.entries
    same = next((n for n, each in entries.items() if n == claimed or each.fingerprint == stem), None)
    members: dict[str, list[Named]] = {}
    for node in graph.nodes:
        members.setdefault(node.module, []).append(node)
    contexts = saved.usage.contexts if saved.usage else {}
    for number in sorted(entries, key=lambda number: (number != same, -number)):
        with contextlib.suppress(UnreadableError):
            manifest = snapshots.manifest(number)
            for name in (
                members.keys() & manifest.sources.keys() & manifest.modules.keys()
            ) - graph.texts.keys():
                source, read = manifest.sources[name], contexts[name].hash if name in contexts else None
                if (read and source.lake and read != source.lake) or not source.blob:
                    continue
                if placing(members[name]) == placing(snapshots.module(manifest.modules[name]).nodes):
                    graph.texts[name] = text = snapshots.text(source)
                    is_exact = number == same or bool(read and source.lake)
                    text.has_proofs = is_exact and bool(saved.usage) and not text.is_by_places
                    text.is_by_places |= not is_exact
    return same
