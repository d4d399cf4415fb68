"""The names of the cache's files. Shells that see different skills use different files."""

import os
import zlib

from skillstack import locations
from skillstack.host_specs import SPECS

PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SOURCE_VARIABLES = (
    "HERMES_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "SKILLSTACK_ROOTS",
    "SKILLSTACK_SYSTEM_DIR",
    "SKILL_ROUTER_EXTRA_ROOTS",
    "SKILL_ROUTER_OVERLAY_ROOTS",
    "BM25_SKILLS_ROOT",
    *(name for spec in SPECS.values() for name in spec.variables),
)


def cache_file(kind: str, *key: str) -> str:
    """Return the path of a cache file. Its name depends on `key` and on the variables that say where skills are."""
    homes = [locations.host_home(spec) for spec in SPECS.values() if os.environ.get(spec.home_variable)]
    if homes:
        usual = {os.path.join(locations.home(), spec.home_folder) for spec in SPECS.values()}
        homes = [home for home in homes if home not in usual]
    variables = [os.environ.get(name, "") for name in _SOURCE_VARIABLES]
    data = os.fsencode("\0".join([locations.home(), *homes, *variables, *key]))
    # Two checksums are used because importing hashlib loads OpenSSL, which is slow.
    return os.path.join(locations.cache(), f"{kind}-{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}")


def patch(catalog: str) -> str:
    """Return the path of a catalog's patch."""
    folder, name = os.path.split(catalog)
    return os.path.join(folder, f"patch-{name.rpartition('-')[2]}")


def view(host: str, folder: str) -> str:
    """Return the path of a view. Each installation has its own, because a view watches the code that made it."""
    switches = [os.environ.get(name, "") for name in SPECS[host].switch_variables]
    return cache_file("view", PACKAGE, host, folder, *switches)


def checked(*host_and_folder: str) -> str:
    """Return the path of a watch on what the last refresh read: for one host in one folder, or else for the user."""
    return cache_file("checked", *host_and_folder)


def refresh_claim() -> str:
    """Return the path of the file that lets only one background refresh run at a time."""
    return cache_file("refreshing")


def export_note(target: str) -> str:
    """Return the path of the note about the last export of the index to `target`."""
    return cache_file("exported", target)


def session_list(*key: str) -> str:
    """Return the path of the text that was last given at the start of a session."""
    return cache_file("session", *key)


def conversation(host: str, session: str) -> str:
    """Return the path of a conversation's memory. The session id is untrusted, so only its checksum is used."""
    return cache_file("conversation", host, ascii(session[:1000]))


def stack(folder: str) -> str:
    """Return the path of the note about the technologies of the project in `folder`."""
    return cache_file("stack", folder)


def last_error() -> str:
    return os.path.join(locations.cache(), "last-error.json")


def log() -> str:
    return os.path.join(locations.cache(), "hook.log")
