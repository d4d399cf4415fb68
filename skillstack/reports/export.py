"""`skill-index.json`: the index for people and agents, in the format that agent-skill-stack's readers know."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from skillstack import files, limits, places
from skillstack.changes import atomic, folders
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.hosts.registry import HOSTS
from skillstack.index import build
from skillstack.store import names, version, writing
from skillstack.store.catalog import Catalog
from skillstack.workspace import watch
from skillstack.workspace.workspace import Workspace

VERSION = 1
PRIVACY = "Made from local skill files only. It holds no prompt, and nothing was sent anywhere."


def default_path() -> Path:
    return Path(places.index_path())


def index_file(given: Path) -> Path:
    is_folder = given.is_dir() or (not given.suffix and not given.exists())
    return given / places.INDEX_NAME if is_folder else given


def stored_sources(path: Path) -> Sources | None:
    """The roots of an index built from given roots, whichever tool wrote it. None for a global index."""
    stored = files.json_object(files.read_text(path, limits.INDEX_BYTES), path)
    files.require_version(stored, "schema", VERSION, path)
    if not isinstance(stored.get("skills"), list) or not isinstance(stored.get("roots"), list):
        raise SkillstackError("not_an_index", f"{path} is not a skill index.", "Choose another path.")
    if "sources" not in stored:
        return Sources(dict.fromkeys(map(str, stored["roots"]), ""))
    return Sources.from_json(stored["sources"], path) if stored["sources"] else None


def publish(workspace: Workspace, path: Path | None = None) -> None:
    """Refresh, write the index if anything changed, and note that the skills were checked just now."""
    own, _ = workspace.catalogs, workspace.stack

    def catalogs() -> Iterator[Catalog]:
        """One at a time, as there may be more projects than files can be open."""
        yield from own
        projects = () if workspace.standalone else writing.project_catalogs()
        yield from (catalog for catalog in projects if catalog.path != workspace.project_path)

    target = path or default_path()
    note = names.export_note(str(target))
    agents = [(agent.path, places.stamp(agent.path)) for agent in workspace.agents]
    content = json.dumps(
        [version.code_digest(), sorted(c.digest for c in catalogs()), agents, workspace.sources.to_json()]
    )
    try:
        if files.peek_settings(Path(note)) != {"content": content, "stamp": places.stamp(str(target))}:
            folders.note_if_new(target.parent)
            with writing.build_lock(note):
                atomic.sweep(target.resolve().parent)
                atomic.write(target, _text(workspace, catalogs()).encode())
            writing.write_note(note, {"content": content, "stamp": places.stamp(str(target))})
    finally:
        if not workspace.standalone and not any(catalog.save_fault for catalog in own):
            writing.write_note(
                names.checked(), {name: watch.of_library(workspace, host) for name, host in HOSTS.items()}
            )
            writing.prune([catalog.path for catalog in own])


def _text(workspace: Workspace, catalogs: Iterator[Catalog]) -> str:
    from skillstack.workflows import flow

    lines: dict[tuple[str, str], tuple[str, str, str, str]] = {}
    roots: list[str] = []
    for catalog in catalogs:
        roots += [root["path"] for root in catalog.meta["roots"]]
        for record, listing in zip(build.records(catalog), catalog.listings(), strict=True):
            if (record.real_path, record.root.project) not in lines:
                entry = record.describe() | listing
                line = files.to_json(entry, None)
                lines[record.real_path, record.root.project] = record.name, record.path, entry["id"], line
    ordered = sorted(lines.values())
    ids = defaultdict(list)
    for name, _, record_id, _ in ordered:
        ids[name].append(record_id)
    head = {
        "schema": VERSION,
        "generated_at": datetime.now(UTC).isoformat(),
        "roots": list(dict.fromkeys(roots)),
        "missing_roots": [root for root in workspace.added_roots if not os.path.isdir(root)],
        "sources": workspace.sources.to_json() if workspace.standalone else None,
        "privacy": PRIVACY,
        "duplicates": {name: found for name, found in ids.items() if len(found) > 1},
        "agents": [{"name": a.name, "path": a.path, "summary": a.description} for a in workspace.agents],
    }
    edges = [files.to_json(edge.to_json(), None) for edge in flow.edges(workspace.agents, workspace.records)]
    # One record to a line, so that grep finds whole ones.
    body = [f'"{key}": {files.to_json(value, None)}' for key, value in head.items()]
    body += ['"edges": [\n' + ",\n".join(edges) + "\n]", '"skills": [\n' + ",\n".join(e[3] for e in ordered) + "\n]"]
    return "{\n" + ",\n".join(body) + "\n}\n"
