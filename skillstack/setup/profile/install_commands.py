"""The command that installs a skill from its origin. It is printed, and never run."""

from pathlib import Path

from skillstack import config
from skillstack.changes import shell
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.profile.origins import Origin, is_plain

PLUGIN_SUFFIX = "-plugin"


def install_command(origin: Origin, name: str, hosts: list[Host]) -> str:
    """Return the shell command that installs a skill, or "" if no safe command is known for its origin."""
    skill = origin.skill or name.rpartition(":")[2]
    if not is_plain(skill):  # Anyone may have written the names in a profile, so they are not trusted.
        return ""
    if origin.installer.endswith(PLUGIN_SUFFIX) and origin.plugin:
        owner = HOSTS.get(origin.installer.removesuffix(PLUGIN_SUFFIX))
        return shell.line(*owner.skills.plugin_commands(origin.plugin, origin.source, origin.ref)) if owner else ""
    if not origin.source:
        return ""
    if origin.installer == "skills":
        source = origin.source + (f"#{origin.ref}" if origin.ref else "")
        agents = [host.spec.installer_name for host in hosts]
        return shell.line(["npx", "skills", "add", source, "--skill", skill, "-a", *agents, "-g", "-y"])
    if origin.installer == "gh":
        start = ["gh", "skill", "install", origin.source, f"{origin.path}/SKILL.md" if origin.path else skill]
        ending = ["--scope", "user"]
        if origin.ref:
            ending += ["--pin", origin.ref]
        if any(part.startswith(".") for part in Path(origin.path).parts):
            ending.append("--allow-hidden-dirs")
        commands = [[*start, "--agent", host.spec.installer_name, *ending] for host in hosts]
        return shell.line(*commands)
    if origin.installer == "git":
        return _clone_command(origin, skill, hosts)
    return ""


def _clone_command(origin: Origin, skill: str, hosts: list[Host]) -> str:
    """Return the command that clones a skill's repository and links the skill into each host's folder."""
    address = origin.source if ":" in origin.source else f"https://github.com/{origin.source}"
    folder = Path(skill).name
    clone = config.data_folder() / "sources" / folder
    roots = list(dict.fromkeys(host.user_root for host in hosts))
    commands: list[list[str | Path]] = [["git", "clone", address, clone]]
    if origin.ref:
        commands.append(["git", "-C", clone, "checkout", origin.ref])
    commands.append(["mkdir", "-p", *roots])
    for root in roots:
        commands.append(["ln", "-s", clone / origin.path, root / folder])
    return shell.line(*commands)
