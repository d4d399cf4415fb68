"""Folders and switches that come from the environment. The hook imports this, so it uses strings, not pathlib."""

import os
import sys

from skillstack.host_specs import FORMAT_OWNER, HostSpec

INDEX_NAME = "skill-index.json"
PROFILE_FOLDER = FORMAT_OWNER.home_folder
HINTS_VARIABLE = "OMICS_SKILLS_AUTOROUTE"
_OFF = ("0", "false", "no", "off")


def folder_from(variable: str, default: str) -> str:
    """Return the absolute path in an environment variable, or `default` if the variable is unset or empty."""
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


def home() -> str:
    return folder_from("SKILL_ROUTER_HOME", "~")


def host_home(spec: HostSpec) -> str:
    """Return the folder that holds a host's user settings."""
    if os.environ.get(spec.home_variable):
        return os.path.normpath(os.path.join(folder_from(spec.home_variable, ""), spec.under_variable))
    return os.path.join(home(), os.path.normpath(spec.home_folder))


def index_path() -> str:
    return os.path.join(host_home(FORMAT_OWNER), INDEX_NAME)


def cache() -> str:
    """Return the cache folder.

    The default is the same as in platformdirs. Importing that package would cost the hook a third of its time.
    """
    for variable in ("SKILLSTACK_CACHE", "SKILL_ROUTER_DATA_DIR", "BM25_DATA_DIR"):
        if os.environ.get(variable):
            return folder_from(variable, "")
    if sys.platform == "win32":
        return os.path.join(folder_from("LOCALAPPDATA", "~/AppData/Local"), "skillstack", "Cache")
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(folder_from("XDG_CACHE_HOME", default), "skillstack")


def switched_off(variable: str) -> bool:
    """Return True if an environment variable is set to 0, false, no or off."""
    return os.environ.get(variable, "").strip().lower() in _OFF


def stamp(path: str) -> str:
    """Return a string that changes whenever the file does, or "" if the file is missing.

    It changes even if an edit keeps the size and restores the modification time.
    """
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"


def has_ended(process: int) -> bool:
    """Return True if no process has this id. Outside POSIX there is no check, and the result is False."""
    try:
        if os.name == "posix":
            os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False
