"""Read the `skill-rules.json` that home-made hooks keep beside the skills. Its keywords are triggers."""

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
    path: str
    triggers: dict[str, list[str]] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    fault: Issue | None = None


def read_rules(path: Path, repository: str) -> SkillRules:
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
        rules.left_out += Counter(
            {
                "regular expression": len(items(given.get("intentPatterns"))),  # A repository's could run for ever.
                "file trigger": sum(len(items(patterns)) for patterns in table(rule, "fileTriggers").values()),
                "blocking rule": table(rule).get("enforcement") == "block",
                "surplus keyword": len(keywords[room:]),
            }
        )
        room = max(0, room - len(keywords))
    return rules
