"""The table of hosts, and the choice of hosts that a command acts on."""

import importlib
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import folders, undo
from skillstack.host_specs import SPECS
from skillstack.hosts.base import Host


class _Hosts(Mapping[str, Host]):
    """The hosts by name. Each host's code is imported when it is first needed."""

    def __getitem__(self, name: str) -> Host:
        host: Host = importlib.import_module(f"skillstack.hosts.{SPECS[name].name}.host").HOST
        return host

    def __iter__(self) -> Iterator[str]:
        return iter(SPECS)

    def __len__(self) -> int:
        return len(SPECS)


HOSTS = _Hosts()


def named_or_all(name: str | None) -> list[Host]:
    return [HOSTS[name]] if name else list(HOSTS.values())


def named_or_installed(name: str | None = None) -> list[Host]:
    """Return the named host, or else the installed ones. Where none is installed, as in CI, return all."""
    if name:
        return [HOSTS[name]]
    return installed_hosts() or list(HOSTS.values())


def installed_hosts() -> list[Host]:
    """Return the agents that are on PATH, or whose folder holds files that skillstack did not write."""
    ours = {Path(record.path) for record in undo.all_records() if record.before is None}
    ours.add(Path(locations.index_path()))

    def is_all_ours(path: Path) -> bool:
        if path in ours:
            return True
        return folders.is_ours(path) and all(is_all_ours(child) for child in files.matching(path, "*"))

    def is_installed(host: Host) -> bool:
        if shutil.which(host.name):
            return True
        return os.path.isdir(host.home) and not is_all_ours(host.home)

    return [host for host in HOSTS.values() if is_installed(host)]
