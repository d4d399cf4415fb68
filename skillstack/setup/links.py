"""Give one host's skill to the others, by links in their own folders."""

import os
from pathlib import Path

from skillstack import config, files
from skillstack.changes import shell, undo
from skillstack.changes.plan import Plan
from skillstack.hosts.base import Host
from skillstack.index.skill import Record, Root
from skillstack.language.typos import plain_name
from skillstack.workspace.workspace import Workspace

VERSION = 1
BUNDLED = "skillstack"  # Our own skill, which lets an agent search skills and propose profiles.
_PURPOSE = "bundled skill"


def _register_path() -> Path:
    return config.state_folder() / "links.json"


def _register(plan: Plan) -> dict[str, files.Json]:
    """By each link that we made: its target, and the skill's name."""
    stored = files.json_object(plan.read(_register_path()) or "", _register_path())
    files.require_version(stored, "version", VERSION, _register_path())
    return {path: files.table(entry) for path, entry in files.table(stored, "links").items()}


def made_at(plan: Plan) -> dict[str, float]:
    return {path: os.lstat(path).st_mtime for path in _register(plan) if os.path.islink(path)}


def linked_names(plan: Plan) -> list[str]:
    return [BUNDLED, *(str(entry.get("skill")) for entry in _register(plan).values())]


def _save(plan: Plan, links: dict[str, files.Json]) -> None:
    text = files.to_json({"version": VERSION, "links": links}) + "\n" if links else None
    plan.write(_register_path(), text, is_record=True)


def _roots(workspace: Workspace, host: Host, in_project: bool) -> list[Root]:
    roots = (workspace.project_roots if in_project else workspace.library_roots)[host.name]
    own = [root for root in roots if root.origin in ("user", "project") and root.layout != "commands"]
    return [root for root in own if not in_project or Path(root.path).parent.parent == workspace.project.root]


def _places(workspace: Workspace, needy: list[Host], others: list[Host], in_project: bool) -> dict[Path, list[Host]]:
    """As few folders as serve the needy hosts, and if possible none that a host which has the skill reads too."""
    read = {host: [root.path for root in _roots(workspace, host, in_project)] for host in [*needy, *others]}
    found: dict[Path, list[Host]] = {}
    for host in needy:
        if read[host] and not any(host in served for served in found.values()):
            done = [*others, *(served for hosts in found.values() for served in hosts)]
            path = min(read[host], key=lambda path: sum(path in read[other] for other in done))
            found[Path(path)] = [other for other in needy if path in read[other] and other not in done]
    return found


def plan_links(plan: Plan, workspace: Workspace, name: str, hosts: list[Host], installed: list[Host]) -> None:
    if plain_name(name) == BUNDLED:
        return plan_bundled(plan, workspace, hosts)
    links = _register(plan)
    copies = workspace.copies(name).values()
    record = min(copies, key=lambda s: (os.path.dirname(s.record.path) in links, bool(s.blocker))).record
    target = record.real_folder
    _follow_update(plan, links, name, record)
    freed = _remove_dead(plan, links, name)
    having = [host for host in {*hosts, *installed} if _has(workspace, host, name, record)]
    needy = [host for host in hosts if host not in having and _can_load(plan, host, record)]
    is_own = bool(record.root.project) and not record.root.plugin_id
    for root, served in _places(workspace, needy, having, is_own).items():
        link, titles = root / record.folder, ", ".join(host.title for host in served)
        if link in plan.links and str(link) in links and links[str(link)].get("skill") == name:
            continue
        if link not in freed and (os.path.lexists(link) or link in plan.links):
            plan.warnings.append(f"{link} is taken, so {name} is not linked for {titles}.")
            continue
        # Within a project the link is relative, so that it can be committed.
        written = (
            os.path.relpath(Path(record.path).parents[1].resolve() / record.folder, root.resolve())
            if is_own
            else str(target)
        )
        plan.link(link, written, inside=workspace.project.root if is_own else None)
        links[str(link)] = {"target": written, "skill": name}
        plan.notes.append(f"{name} becomes available to {titles}.")
        if record.root.plugin_id:
            plan.warnings.append(f"{name} belongs to a plugin. Link it again after the plugin is updated.")
    _save(plan, links)


def _follow_update(plan: Plan, links: dict[str, files.Json], name: str, record: Record) -> None:
    """Each version of a plugin has a folder of its own."""
    target = str(record.real_folder)
    for path, entry in links.items() if record.root.plugin_id else ():
        is_same_skill = plain_name(str(entry.get("skill"))) == plain_name(name)
        if is_same_skill and os.path.islink(path) and os.readlink(path) == entry.get("target") != target:
            plan.link(Path(path), target)
            entry |= {"target": target, "skill": name}


def _remove_dead(plan: Plan, links: dict[str, files.Json], name: str) -> list[Path]:
    """Remove our links to a skill that has moved away, and return their places."""
    freed = []
    for path, entry in list(links.items()):
        is_ours = os.path.islink(path) and os.readlink(path) == entry.get("target") and Path(path) not in plan.links
        if is_ours and not os.path.exists(path) and plain_name(str(entry.get("skill"))) == plain_name(name):
            plan.link(Path(path), None)
            del links[path]
            freed.append(Path(path))
    return freed


def _has(workspace: Workspace, host: Host, name: str, record: Record) -> bool:
    """Switched off or not: a second copy would undo the user's choice, or be listed twice."""
    inventory = workspace.inventory(host)
    namesakes = filter(None, map(inventory.find, (name, record.name)))
    same_file = (skill for skill in inventory.skills if skill.record.real_path == record.real_path and skill.loaded)
    return any(
        skill.is_native and not skill.record.issue(frozenset({"broken_link"})) for skill in [*namesakes, *same_file]
    )


def _can_load(plan: Plan, host: Host, record: Record) -> bool:
    fault = record.issue(host.skills.drops - {"wrong_depth"})
    why = "It is a command, with no folder of its own." if record.root.layout == "commands" else fault and fault.message
    if why:
        plan.warnings.append(f"{host.title} would not load {record.name}, so it gets no link. {why}")
    return not why


def plan_unlinks(plan: Plan, workspace: Workspace, names: list[str], hosts: list[Host]) -> None:
    """Only links that we made, and that still lead where we aimed them."""
    wanted, links = set(map(plain_name, names)), _register(plan)
    roots = {root.path for host in hosts for own in (False, True) for root in _roots(workspace, host, own)}
    for path, entry in list(links.items()):
        link = Path(path)
        if not wanted & {plain_name(str(entry.get("skill"))), plain_name(link.name)}:
            continue
        is_ours = os.path.islink(link) and os.readlink(link) == entry.get("target")
        if str(link.parent) in roots:
            if is_ours:
                plan.link(link, None)
            del links[path]
        elif is_ours and not os.path.isabs(os.readlink(link)) and link.parents[2] != workspace.project.root:
            remove = shell.run("link", link.name, remove=True, project=link.parents[2], apply=True)
            plan.warnings.append(f"{link} belongs to another project, and stays. {remove}")
    _save(plan, links)
    for root in sorted(roots) if BUNDLED in wanted else ():
        copy = Path(root, BUNDLED, "SKILL.md")
        if (record := undo.load(copy, _PURPOSE, plan)) and plan.read(copy) == record.after:
            undo.take_back(plan, copy, _PURPOSE)


def plan_bundled(plan: Plan, workspace: Workspace, hosts: list[Host]) -> None:
    """As a copy, since a link into the package would break when Python is upgraded."""
    text = files.read_text(files.bundled("examples") / "agent-skill" / BUNDLED / "SKILL.md")
    having = [host for host in hosts if workspace.inventory(host).find(BUNDLED)]
    for root in _places(workspace, [host for host in hosts if host not in having], having, in_project=False):
        if not os.path.islink(root / BUNDLED) and not os.path.lexists(root / BUNDLED / "SKILL.md"):
            undo.change(plan, root / BUNDLED / "SKILL.md", _PURPOSE, None, text, None)
