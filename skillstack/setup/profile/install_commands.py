"""The commands that install skills from their origins. They are printed, and never run."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from skillstack import config
from skillstack.changes import shell
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.profile.origins import Origin, is_skill_name

PLUGIN_SUFFIX = "-plugin"
Command = list[str]


@dataclass(frozen=True)
class Install:
    """One shell line that installs all the wanted skills of one source."""

    source: str
    skills: list[str]
    command: str


def installs(origins: dict[str, Origin], hosts: list[Host]) -> list[Install]:
    """Return an install for each source. A skill for which no safe command is known is in none."""
    by_source: dict[tuple[str, str], dict[str, Origin]] = {}
    for name, origin in origins.items():
        if is_skill_name(_name_at_source(name, origin)):  # Anyone may have written the names in a profile.
            by_source.setdefault((origin.installer, str(origin)), {})[name] = origin
    found = []
    for (_, source), group in by_source.items():
        commands = _commands({_name_at_source(name, origin): origin for name, origin in group.items()}, hosts)
        if commands:
            # Skills of one source share steps, such as adding their marketplace.
            found.append(Install(source, list(group), shell.line(*dict.fromkeys(map(tuple, commands)))))
    return found


def _name_at_source(name: str, origin: Origin) -> str:
    """Return the name that the installer knows. A prefix is a plugin's, unless the skill's folder has it too."""
    if origin.skill:
        return origin.skill
    return name if Path(origin.path).name == name.replace(":", "-") else name.rpartition(":")[2]


def _commands(skills: dict[str, Origin], hosts: list[Host]) -> list[Command]:
    """Return the commands for skills that have the same installer, source and ref."""
    first = next(iter(skills.values()))
    if first.installer.endswith(PLUGIN_SUFFIX):
        owner = HOSTS.get(first.installer.removesuffix(PLUGIN_SUFFIX))
        if not owner:
            return []
        plugins = [origin.plugin for origin in skills.values() if origin.plugin]
        return [step for plugin in plugins for step in owner.skills.plugin_commands(plugin, first.source, first.ref)]
    if not first.source:
        return []
    if first.installer == "skills":
        source = first.source + (f"#{first.ref}" if first.ref else "")
        names = [word for skill in skills for word in ("--skill", skill)]
        agents = [host.spec.installer_name for host in hosts]
        return [["npx", "skills", "add", source, *names, "-a", *agents, "-g", "-y"]]
    if first.installer == "gh":
        return [_gh_command(skill, origin, host) for skill, origin in skills.items() for host in hosts]
    if first.installer == "git":
        return _clone_commands(first, skills, hosts)
    return []


def _gh_command(skill: str, origin: Origin, host: Host) -> Command:
    """Return the command of `gh skill`, which takes one skill and one agent at a time."""
    command = ["gh", "skill", "install", origin.source, f"{origin.path}/SKILL.md" if origin.path else skill]
    command += ["--agent", host.spec.installer_name, "--scope", "user"]
    if origin.ref:
        command += ["--pin", origin.ref]
    if any(part.startswith(".") for part in Path(origin.path).parts):
        command.append("--allow-hidden-dirs")
    return command


def _clone_commands(source: Origin, skills: dict[str, Origin], hosts: list[Host]) -> list[Command]:
    """Return the commands that clone a repository once, and link its skills into each host's folder."""
    address = source.source if ":" in source.source else f"https://github.com/{source.source}"
    checksum = hashlib.sha256(str(source).encode()).hexdigest()[:12]
    clone = config.data_folder() / "sources" / f"{Path(address).stem}-{checksum}"
    roots = list(dict.fromkeys(host.user_root for host in hosts))
    commands = [] if os.path.exists(clone) else [["git", "clone", address, str(clone)]]
    if source.ref:
        commands.append(["git", "-C", str(clone), "checkout", source.ref])
    commands.append(["mkdir", "-p", *map(str, roots)])
    for skill, origin in skills.items():
        commands += [["ln", "-s", str(clone / origin.path), str(root / Path(skill).name)] for root in roots]
    return commands
