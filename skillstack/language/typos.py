"""Names as people type them."""

import difflib
from collections.abc import Iterable

from skillstack.errors import SkillstackError
from skillstack.language.tokens import fold


def plain_name(name: str) -> str:
    return fold(name).strip().lstrip("$/")


def unknown(kind: str, name: str, known: Iterable[str], fallback: str) -> SkillstackError:
    """An error with "did you mean"."""
    by_folded = {fold(other): other for other in known}
    wanted = plain_name(name)
    close = (
        difflib.get_close_matches(wanted, by_folded, 3, 0.65) or [n for n in by_folded if wanted and wanted in n][:3]
    )
    fix = f"Did you mean {' or '.join(by_folded[n] for n in close)}?" if close else fallback
    return SkillstackError(f"unknown_{kind}", f"No {kind} is named {name!r}.", fix)
