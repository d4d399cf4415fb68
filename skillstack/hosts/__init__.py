"""All that differs between Codex and Claude Code. docs/hosts.md has the behaviour that this mirrors."""

from skillstack.hosts.base import Host
from skillstack.hosts.claude import Claude
from skillstack.hosts.codex import Codex

HOSTS: dict[str, Host] = {host.name: host for host in (Codex(), Claude())}


def named_or_all(name: str | None) -> list[Host]:
    return [HOSTS[name]] if name else list(HOSTS.values())
