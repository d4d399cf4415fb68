"""The intents that this user has written or read. Any other is a repository's text, and is kept from the model."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from skillstack import config, files
from skillstack.changes.plan import Plan

VERSION = 1


def _path() -> Path:
    return config.state_folder() / "confirmed-intents.json"


def _digest(intent: str) -> str:
    return hashlib.sha256(intent.encode(errors="surrogatepass")).hexdigest()[:32]


def _stored() -> list[str]:
    stored = files.peek_settings(_path())
    files.require_version(stored, "version", VERSION, _path())
    return list(map(str, files.items(stored.get("intents"))))


def unconfirmed(intents: Iterable[str]) -> list[str]:
    known = set(_stored())
    return [intent for intent in dict.fromkeys(intents) if _digest(intent) not in known]


def confirm(plan: Plan, intents: Iterable[str]) -> None:
    if new := unconfirmed(intents):
        content = {"version": VERSION, "intents": [*_stored(), *map(_digest, new)]}
        plan.write(_path(), files.to_json(content) + "\n", is_record=True)
