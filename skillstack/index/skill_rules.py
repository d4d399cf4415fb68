"""The reader of `skill-rules.json`, which custom hooks keep beside the skills. Its keywords become triggers."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.files import items, table, untrusted
from skillstack.index.skill import Issue

FILE_NAME = "skill-rules.json"


@dataclass
class SkillRules:
    """The triggers in one rules file, and counts of the entries that are not used."""

    path: str
    triggers: dict[str, list[str]] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    fault: Issue | None = None


def read_rules(path: Path, repository: str) -> SkillRules:
    """Read a rules file. If it cannot be read, the result has a `fault` and no triggers."""
    try:
        untrusted.require_readable(path, repository)
        document = files.json_object(files.read_text(path, limits.FILE_BYTES), path)
    except SkillstackError as error:
        return SkillRules(str(path), fault=Issue(error.code, error.message, error.fix))
    rules, room = SkillRules(str(path)), limits.RULE_KEYWORDS
    for name, rule in (table(document, "skills") or document).items():
        given = table(rule, "promptTriggers")
        keywords = [word[:200] for word in items(given.get("keywords")) if isinstance(word, str) and word.strip()]
        if keywords[:room]:
            rules.triggers[name] = keywords[:room]
        is_blocking = table(rule).get("enforcement") == "block"
        rules.left_out += Counter(
            {
                # A regular expression from a repository could run forever, so none is used.
                "regular expression": len(items(given.get("intentPatterns"))),
                "file trigger": sum(len(items(patterns)) for patterns in table(rule, "fileTriggers").values()),
                "blocking rule": 1 if is_blocking else 0,
                "surplus keyword": len(keywords[room:]),
            }
        )
        room = max(0, room - len(keywords))
    return rules
