"""Look hosts up, and choose which ones a command acts for."""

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
    return [HOSTS[name]] if name else installed_hosts() or list(HOSTS.values())


def installed_hosts() -> list[Host]:
    """A folder that we made counts only once something in it is not of our making."""
    ours = {Path(record.path) for record in undo.all_records() if record.before is None}
    ours.add(Path(locations.index_path()))

    def is_all_ours(path: Path) -> bool:
        return path in ours or (folders.is_ours(path) and all(map(is_all_ours, files.matching(path, "*"))))

    def is_installed(host: Host) -> bool:
        return bool(shutil.which(host.name)) or (os.path.isdir(host.home) and not is_all_ours(host.home))

    return list(filter(is_installed, HOSTS.values()))
