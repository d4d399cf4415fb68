"""Links that make one host's skill available in the folders of other hosts."""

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
BUNDLED = "skillstack"  # This is our own skill, which lets an agent search skills and propose profiles.
_PURPOSE = "bundled skill"


def _register_path() -> Path:
    return config.state_folder() / "links.json"


def _register(plan: Plan) -> dict[str, files.Json]:
    """Return the target and skill name of each link that skillstack made, by the link's path."""
    stored = files.json_object(plan.read(_register_path()) or "", _register_path())
    files.require_version(stored, "version", VERSION, _register_path())
    return {path: files.table(entry) for path, entry in files.table(stored, "links").items()}


def linked_names(plan: Plan) -> list[str]:
    """Return the names of the skills that we linked, and the name of the bundled skill."""
    return [BUNDLED, *(str(entry.get("skill")) for entry in _register(plan).values())]


def _save(plan: Plan, links: dict[str, files.Json]) -> None:
    """Plan to write the register of links, or to delete it if there are none."""
    text = files.to_json({"version": VERSION, "links": links}) + "\n" if links else None
    plan.write(_register_path(), text, is_record=True)


def _roots(workspace: Workspace, host: Host, in_project: bool) -> list[Root]:
    """Return the host's skill folders that may hold a link: the project's, or else the user's."""
    roots = (workspace.project_roots if in_project else workspace.library_roots)[host.name]
    own = [root for root in roots if root.takes_skills]
    return [root for root in own if not in_project or Path(root.path).parent.parent == workspace.project.root]


def _places(workspace: Workspace, needy: list[Host], others: list[Host], in_project: bool) -> dict[Path, list[Host]]:
    """Return a few folders that together serve the `needy` hosts, each with the hosts that it serves.

    Where possible, avoid folders that are also read by a host that already has the skill.
    """
    read = {host: [root.path for root in _roots(workspace, host, in_project)] for host in [*needy, *others]}
    found: dict[Path, list[Host]] = {}
    for host in needy:
        served = [other for hosts in found.values() for other in hosts]
        if not read[host] or host in served:
            continue
        done = [*others, *served]
        path = min(read[host], key=lambda path: sum(1 for other in done if path in read[other]))
        found[Path(path)] = [other for other in needy if path in read[other] and other not in done]
    return found


def plan_links(plan: Plan, workspace: Workspace, name: str, hosts: list[Host], installed: list[Host]) -> None:
    """Plan links to the named skill for those of `hosts` that lack it and can load it."""
    if plain_name(name) == BUNDLED:
        return plan_bundled(plan, workspace, hosts)
    links = _register(plan)
    copies = workspace.copies(name).values()
    # Prefer a copy that is not one of our links, and then one that is not blocked.
    source = min(copies, key=lambda skill: (os.path.dirname(skill.record.path) in links, bool(skill.blocker)))
    record = source.record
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
        if is_own:
            # Within a project the link is relative, so that it can be committed.
            folder = Path(record.path).parents[1].resolve() / record.folder
            written = os.path.relpath(folder, root.resolve())
        else:
            written = str(target)
        plan.link(link, written, inside=workspace.project.root if is_own else None)
        links[str(link)] = {"target": written, "skill": name}
        plan.notes.append(f"{name} becomes available to {titles}.")
        if record.root.plugin_id:
            plan.warnings.append(f"{name} belongs to a plugin. Link it again after the plugin is updated.")
    _save(plan, links)


def _is_unchanged(path: str | Path, entry: files.Json) -> bool:
    """Return True if the path is still a link to the target in its register entry."""
    return os.path.islink(path) and os.readlink(path) == entry.get("target")


def _follow_update(plan: Plan, links: dict[str, files.Json], name: str, record: Record) -> None:
    """Plan to point our links at a plugin's current version, because each version has its own folder."""
    target = str(record.real_folder)
    if not record.root.plugin_id:
        return
    for path, entry in links.items():
        is_same_skill = plain_name(str(entry.get("skill"))) == plain_name(name)
        if is_same_skill and _is_unchanged(path, entry) and entry.get("target") != target:
            plan.link(Path(path), target)
            entry |= {"target": target, "skill": name}


def _remove_dead(plan: Plan, links: dict[str, files.Json], name: str) -> list[Path]:
    """Plan to remove our links to a skill that has moved away, and return their paths."""
    freed = []
    for path, entry in list(links.items()):
        is_ours = _is_unchanged(path, entry) and Path(path) not in plan.links
        if is_ours and not os.path.exists(path) and plain_name(str(entry.get("skill"))) == plain_name(name):
            plan.link(Path(path), None)
            del links[path]
            freed.append(Path(path))
    return freed


def _has(workspace: Workspace, host: Host, name: str, record: Record) -> bool:
    """Return True if the host has the skill, even if it is switched off.

    A second copy would undo the user's choice, or be listed twice.
    """
    inventory = workspace.inventory(host)
    found = filter(None, map(inventory.find, (name, record.name)))
    namesakes = [skill for skill in found if not skill.blocker or skill.blocker.code != "folder_not_read"]
    same_file = (skill for skill in inventory.skills if skill.record.real_path == record.real_path and skill.loaded)
    return any(
        skill.is_native and not skill.record.issue(frozenset({"broken_link"})) for skill in [*namesakes, *same_file]
    )


def _can_load(plan: Plan, host: Host, record: Record) -> bool:
    """Return True if the host could load the skill through a link. If not, add a warning to the plan."""
    fault = record.issue(host.skills.drops - {"wrong_depth"})
    if record.root.has_single_files:
        why = "It is a single file, with no folder of its own."
    elif fault:
        why = fault.message
    else:
        return True
    plan.warnings.append(f"{host.title} would not load {record.name}, so it gets no link. {why}")
    return False


def plan_unlinks(plan: Plan, workspace: Workspace, names: list[str], hosts: list[Host]) -> None:
    """Plan to remove the links to these skills, but only those that we made and nobody has changed."""
    wanted, links = set(map(plain_name, names)), _register(plan)
    roots = {root.path for host in hosts for own in (False, True) for root in _roots(workspace, host, own)}
    for path, entry in list(links.items()):
        link = Path(path)
        if not wanted & {plain_name(str(entry.get("skill"))), plain_name(link.name)}:
            continue
        is_ours = _is_unchanged(link, entry)
        if str(link.parent) in roots:
            if is_ours:
                plan.link(link, None)
            del links[path]
        elif is_ours and not os.path.isabs(os.readlink(link)) and link.parents[2] != workspace.project.root:
            remove = shell.run("link", link.name, remove=True, project=link.parents[2], apply=True)
            plan.warnings.append(f"{link} belongs to another project, and stays. {remove}")
    _save(plan, links)
    if BUNDLED in wanted:
        for root in sorted(roots):
            copy = Path(root, BUNDLED, "SKILL.md")
            record = undo.load(copy, _PURPOSE, plan)
            if record and plan.read(copy) == record.after:
                undo.take_back(plan, copy, _PURPOSE)


def plan_bundled(plan: Plan, workspace: Workspace, hosts: list[Host]) -> None:
    """Plan to copy our own skill to the hosts that lack it.

    A link into the package would break when Python is upgraded.
    """
    text = files.read_text(files.bundled("examples") / "agent-skill" / BUNDLED / "SKILL.md")
    having = [host for host in hosts if workspace.inventory(host).find(BUNDLED)]
    for root in _places(workspace, [host for host in hosts if host not in having], having, in_project=False):
        if not os.path.islink(root / BUNDLED) and not os.path.lexists(root / BUNDLED / "SKILL.md"):
            undo.change(plan, root / BUNDLED / "SKILL.md", _PURPOSE, None, text, None)
