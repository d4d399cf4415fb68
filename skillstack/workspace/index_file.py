"""`skill-index.json`, the exported index for people and agents. Its format is compatible with agent-skill-stack."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from skillstack import files, limits, locations
from skillstack.changes import folders
from skillstack.changes.plan import back_up
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.files import atomic
from skillstack.hosts.registry import HOSTS
from skillstack.index.discovery import is_too_wide
from skillstack.index.outline import Stored
from skillstack.project import Project
from skillstack.store import cache_files, version, writing
from skillstack.workspace import roots
from skillstack.workspace.workspace import Workspace

VERSION = 1
PRIVACY = "Made from local skill files only. It holds no prompt, and nothing was sent anywhere."


def default_path() -> Path:
    return Path(locations.index_path())


def index_file(given: Path) -> Path:
    """Return the path of the index file, given the path of either the file or its folder."""
    is_folder = os.path.isdir(given) or (not given.suffix and not os.path.exists(given))
    return given / locations.INDEX_NAME if is_folder else given


def stored_sources(path: Path) -> Sources | None:
    """Return the roots that an index was built from, whichever tool wrote it, or None for a global index."""
    stored = files.json_object(files.read_text(path, limits.INDEX_BYTES), path)
    files.require_version(stored, "schema", VERSION, path)
    if not isinstance(stored.get("skills"), list) or not isinstance(stored.get("roots"), list):
        raise SkillstackError("not_an_index", f"{path} is not a skill index.", "Choose another path.")
    if "sources" not in stored:
        return Sources(dict.fromkeys(map(str, stored["roots"]), ""))
    return Sources.from_json(stored["sources"], path) if stored["sources"] else None


def take_over_roots() -> list[str]:
    """Remember and return the new roots in another tool's index that is at the default index path."""
    path = default_path()
    if _is_as_we_left_it(path):
        return []
    stored = files.peek_settings(path)
    if "sources" in stored or stored.get("schema", VERSION) != VERSION:
        return []
    sources = Sources.remembered()
    known = {root.path for own in roots.library_roots({}, list(HOSTS.values())).values() for root in own}
    projects = {str(files.table(skill).get("project_root")) for skill in files.items(stored.get("skills"))}
    added = []
    for root in map(str, files.items(stored.get("roots"))):
        is_new = root not in known and root not in sources.roots and not roots.is_plugin_cache(root)
        if is_new and os.path.isdir(root) and not is_too_wide(os.path.realpath(root)):
            owner = next((project for project in projects if Path(root).is_relative_to(project)), None)
            sources.roots[root] = owner or roots.owner_of(root, Project(Path.home()), is_named=False)
            added.append(root)
    if added:
        sources.save()
    return added


def _is_as_we_left_it(path: Path) -> bool:
    """Return True if skillstack wrote the file and it has not changed since."""
    return files.peek_settings(Path(cache_files.export_note(str(path)))).get("stamp") == locations.stamp(str(path))


def _save_foreign(path: Path) -> list[Path]:
    """Back up a file that skillstack did not write, and return the backups. Raise an error for a newer format."""
    if not os.path.exists(path) or _is_as_we_left_it(path):
        return []
    data, stored = files.read_bytes(path, limits.INDEX_BYTES), {}
    with suppress(SkillstackError):
        stored = files.json_object(files.decode(data, path), path)
    files.require_version(stored, "schema", VERSION, path)
    return back_up({path: data}) if data and "sources" not in stored else []


def publish(workspace: Workspace, path: Path | None = None) -> list[Path]:
    """Refresh the catalogs, and write the index if anything changed. Return any backups."""
    own = workspace.catalogs
    target, backups = path or default_path(), []
    note = cache_files.export_note(str(target))
    agents = [(agent.path, locations.stamp(agent.path)) for agent in workspace.agents]
    content = json.dumps([version.code_digest(), [c.digest for c in own], agents, workspace.sources.to_json()])
    if not workspace.standalone and not any(catalog.save_fault for catalog in own):
        writing.prune([path for catalog in own for path in (catalog.path, catalog.base.path)])
    if files.peek_settings(Path(note)) != {"content": content, "stamp": locations.stamp(str(target))}:
        folders.note_if_new(target.parent)
        with writing.build_lock(note):
            backups = _save_foreign(target)
            atomic.sweep(target.resolve().parent)
            atomic.write_private(target, _content(workspace))
        writing.write_note(note, {"content": content, "stamp": locations.stamp(str(target))})
    return backups


def _exported(workspace: Workspace) -> list[Stored]:
    """Return the skills, sorted by name. Links to one file count once in each project."""
    found: dict[tuple[str, str], Stored] = {}
    for skill in workspace.stored_skills:
        found.setdefault((skill.outline.real_path, skill.root.project), skill)
    return sorted(found.values(), key=lambda skill: (skill.outline.name, skill.outline.path))


def _content(workspace: Workspace) -> Iterator[bytes]:
    """Yield the content of the index file, piece by piece."""
    from skillstack.workspace.workflows import flow

    folders_read = [root["path"] for catalog in workspace.catalogs for root in catalog.meta["roots"]]
    skills = _exported(workspace)
    outlines = [skill.outline for skill in skills]
    ids = defaultdict(list)
    for outline in outlines:
        ids[outline.name].append(outline.id)
    head = {
        "schema": VERSION,
        "generated_at": datetime.now(UTC).isoformat(),
        "roots": list(dict.fromkeys(folders_read)),
        "missing_roots": [root for root in workspace.added_roots if not os.path.isdir(root)],
        "sources": workspace.sources.to_json() if workspace.standalone else None,
        "privacy": PRIVACY,
        "duplicates": {name: found for name, found in ids.items() if len(found) > 1},
        "agents": [{"name": a.name, "path": a.path, "summary": a.description} for a in workspace.agents],
    }
    edges = [files.to_json(edge.to_json(), None) for edge in flow.edges(workspace.agents, outlines)]
    # Each record has its own line, so that grep finds whole records.
    body = [f'"{key}": {files.to_json(value, None)}' for key, value in head.items()]
    body.append('"edges": [\n' + ",\n".join(edges) + "\n]")
    yield ("{\n" + ",\n".join(body) + ',\n"skills": [').encode()
    for number, skill in enumerate(skills):
        yield b",\n" if number else b"\n"
        yield skill.catalog.text("exports", skill.row)
    yield b"\n]\n}\n"
