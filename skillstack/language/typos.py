"""Helpers for names that people type, perhaps with a typo."""

import difflib
from collections.abc import Iterable

from skillstack.errors import SkillstackError
from skillstack.language.tokens import fold


def plain_name(name: str) -> str:
    """Return a name folded, and without a leading `$` or `/`."""
    return fold(name).strip().lstrip("$/")


def unknown(kind: str, name: str, known: Iterable[str], fallback: str) -> SkillstackError:
    """Return the error for an unknown name. Its fix suggests similar names, or is `fallback` if there are none."""
    by_folded = {fold(other): other for other in known}
    wanted = plain_name(name)
    close = difflib.get_close_matches(wanted, by_folded, n=3, cutoff=0.65)
    if not close and wanted:
        close = [other for other in by_folded if wanted in other][:3]
    fix = f"Did you mean {' or '.join(by_folded[other] for other in close)}?" if close else fallback
    return SkillstackError(f"unknown_{kind}", f"No {kind} is named {name!r}.", fix)
