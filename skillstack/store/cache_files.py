"""The names of the cache's files. Shells that see different skills get different files, and do not fight."""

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
    homes = [locations.host_home(spec) for spec in SPECS.values() if os.environ.get(spec.home_variable)]
    usual = {os.path.join(locations.home(), spec.home_folder) for spec in SPECS.values()} if homes else ()
    variables = [os.environ.get(name, "") for name in _SOURCE_VARIABLES]
    data = os.fsencode("\0".join([locations.home(), *(home for home in homes if home not in usual), *variables, *key]))
    # Two checksums in place of hashlib, which loads OpenSSL.
    return os.path.join(locations.cache(), f"{kind}-{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}")


def view(host: str, folder: str) -> str:
    """A view vouches for the code that made it by that code's files, so each installation has its own."""
    return cache_file("view", PACKAGE, host, folder)


def checked() -> str:
    """Its age is the time since the last content check. It holds a watch on each host's roots and settings."""
    return cache_file("checked")


def refresh_claim() -> str:
    return cache_file("refreshing")


def export_note(target: str) -> str:
    return cache_file("exported", target)


def session_list(*key: str) -> str:
    return cache_file("session", *key)


def conversation(host: str, session: str) -> str:
    """A session's id is anyone's text, and reaches the name only as a checksum."""
    return cache_file("conversation", host, ascii(session[:1000]))


def stack(folder: str) -> str:
    return cache_file("stack", folder)


def last_error() -> str:
    return os.path.join(locations.cache(), "last-error.json")


def log() -> str:
    return os.path.join(locations.cache(), "hook.log")
