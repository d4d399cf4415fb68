"""Folders and switches that the environment decides. On the hook's path: strings, not pathlib."""

import os
import sys
import zlib

_SOURCE_VARIABLES = (
    "HERMES_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "SKILLSTACK_ROOTS",
    "SKILLSTACK_SYSTEM_DIR",
    "SKILL_ROUTER_EXTRA_ROOTS",
    "SKILL_ROUTER_OVERLAY_ROOTS",
    "BM25_SKILLS_ROOT",
)
_OFF = ("0", "false", "no", "off")


def folder_from(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


def home() -> str:
    return folder_from("SKILL_ROUTER_HOME", "~")


def codex_home() -> str:
    return folder_from("CODEX_HOME", os.path.join(home(), ".codex"))


def claude_home() -> str:
    return folder_from("CLAUDE_CONFIG_DIR", os.path.join(home(), ".claude"))


def cache() -> str:
    """Where platformdirs puts it; importing that would cost the hook a third of its time."""
    for variable in ("SKILLSTACK_CACHE", "SKILL_ROUTER_DATA_DIR", "BM25_DATA_DIR"):
        if os.environ.get(variable):
            return folder_from(variable, "")
    if sys.platform == "win32":
        return os.path.join(folder_from("LOCALAPPDATA", "~/AppData/Local"), "skillstack", "Cache")
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(folder_from("XDG_CACHE_HOME", default), "skillstack")


def cache_file(kind: str, *key: str) -> str:
    """Name a cache file. Shells that see different skills get different files and do not fight."""
    parts = [home(), codex_home(), claude_home(), *(os.environ.get(name, "") for name in _SOURCE_VARIABLES), *key]
    data = os.fsencode("\0".join(parts))
    # Two checksums in place of hashlib, which loads OpenSSL.
    return os.path.join(cache(), f"{kind}-{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}")


def checked_path() -> str:
    """Its age is the time since the last content check. It lists the roots and settings as they were then."""
    return cache_file("checked")


def error_path() -> str:
    return os.path.join(cache(), "last-error.json")


def switched_off(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in _OFF


def stamp(path: str) -> str:
    """Changes when the file does, even if an edit keeps its size and restores its mtime."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"


def any_changed(stamps: dict[str, str]) -> bool:
    return any(stamp(path) != before for path, before in stamps.items())
