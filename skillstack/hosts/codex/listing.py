"""An estimate of the list of skills that Codex shows to its model."""

import math
from dataclasses import dataclass

from skillstack.files import Json
from skillstack.hosts.base import Listing
from skillstack.hosts.codex import settings
from skillstack.hosts.codex.version import is_at_least
from skillstack.index.skill import Installed

DESCRIPTION_CHARS = 1024
MAX_TOKENS = 10_000
_DEFAULT_TOKENS = 5440  # This is 2% of the default context of 272k tokens.
_BYTES_PER_TOKEN = 4
_PREAMBLE_CHARS = 400
_ORDER = {"bundled": 0, "admin": 1, "project": 2}  # All other skills come after these.
_OMITS_FROM = (0, 170, 0)  # From this version on, Codex lists no descriptions by default.


@dataclass(frozen=True)
class ListSettings:
    """The settings that shape the list."""

    is_on: bool
    tokens: int
    has_descriptions: bool
    has_short_paths: bool

    @classmethod
    def of(cls, layers: list[Json]) -> "ListSettings":
        """Read the settings from the contents of Codex's config files."""
        tokens = settings.value(layers, "skills", "max_context_tokens")
        if not isinstance(tokens, int) or tokens <= 0:
            tokens = _DEFAULT_TOKENS
        omits_descriptions = settings.value(layers, "features", "omit_skill_descriptions")
        if not isinstance(omits_descriptions, bool):
            omits_descriptions = is_at_least(_OMITS_FROM)
        wants_short_paths = settings.value(layers, "features", "compress_skill_paths") is True
        return cls(
            is_on=settings.value(layers, "skills", "include_instructions") is not False,
            tokens=min(tokens, MAX_TOKENS),
            has_descriptions=not omits_descriptions,
            has_short_paths=wants_short_paths and can_shorten_paths(),
        )


def can_shorten_paths() -> bool:
    """Return True if this Codex has the feature `compress_skill_paths`. Version 0.172.0 does not."""
    return is_at_least((0, 177, 3))


def estimate(skills: list[Installed], chosen: ListSettings) -> Listing:
    """Estimate the list for when it is on. Names come first, and descriptions share the rest of the budget."""
    budget = _BYTES_PER_TOKEN * chosen.tokens
    listing = Listing(_PREAMBLE_CHARS, budget, has_descriptions=chosen.has_descriptions)
    shown = []
    for skill in sorted(skills, key=lambda skill: (_ORDER.get(skill.record.root.origin, 3), skill.name)):
        if not skill.is_listed:
            continue
        line = _line(skill, chosen.has_short_paths)
        whole_tokens = math.ceil(len(line.encode(errors="replace")) / _BYTES_PER_TOKEN)
        if whole_tokens * _BYTES_PER_TOKEN <= budget and not skill.is_out_of_reach:
            budget -= whole_tokens * _BYTES_PER_TOKEN
            listing.characters += len(line)
            shown.append(skill)
        else:
            listing.dropped.append(skill.name)
    listing.characters += sum(len(f"- `r0` = `{root}`\n") for root in {skill.record.root.path for skill in shown})
    if chosen.has_descriptions:
        _add_descriptions(listing, shown, budget)
    else:
        listing.name_only = [skill.name for skill in shown]
    return listing


def _line(skill: Installed, has_short_paths: bool) -> str:
    """Return the skill's line in the list, without a description."""
    path = skill.record.path.removeprefix(skill.record.root.path).replace("\\", "/")
    if has_short_paths and path == f"/{skill.record.name}/SKILL.md":
        return f"- {skill.name} [r0]\n"
    return f"- {skill.name}: (file: r0{path})\n"


def _add_descriptions(listing: Listing, shown: list[Installed], budget: int) -> None:
    """Add the descriptions to the listing, each cut to an even share of the budget."""
    lengths = [min(len(skill.record.description), DESCRIPTION_CHARS) + 1 for skill in shown]
    share = _even_share(lengths, budget)
    for skill, length in zip(shown, lengths, strict=True):
        if len(skill.record.description) < min(share, DESCRIPTION_CHARS + 1):
            listing.whole.append(skill.name)
        elif share > 1:
            listing.cut.append(skill.name)
        else:
            listing.name_only.append(skill.name)
        listing.characters += min(length, share)


def _even_share(lengths: list[int], budget: int) -> int:
    """Return the largest length limit at which all the descriptions together fit in the budget."""
    for taken, length in enumerate(sorted(lengths)):
        if length * (len(lengths) - taken) > budget:
            return max(0, budget // (len(lengths) - taken))
        budget -= length
    return max(lengths, default=0)
