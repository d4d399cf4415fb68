"""The last prompt that the user typed in this project, for `profile teach --last`."""

import re
from dataclasses import dataclass

from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.usage.history import History

_CALL = re.compile(r"^\s*[/$]([\w:.-]+)(?:\s|$)")
_TEACHING = re.compile(r"\bprofile\s+teach\b.*--last\b")


@dataclass
class LastPrompt:
    """A prompt, the host that it was typed in, and the skills that were hinted for it, best first."""

    text: str
    host: Host
    hinted: list[str]


def last_prompt(history: History) -> LastPrompt:
    """Return the last request in the newest transcript that has one. Raise an error if there is none."""
    for host, exchanges in history.conversations(newest_first=True):
        found = None
        for exchange in exchanges:
            if exchange.prompt and not _is_correction(history, host, exchange.prompt):
                hinted = [name for hint in exchange.hints if (name := history.name_of(host, hint))]
                found = LastPrompt(exchange.prompt, host, hinted)
        if found:
            return found
    message = " ".join(["Found no prompt in this project's transcripts.", *history.warnings()])
    raise SkillstackError("no_last_prompt", message, "Give the prompt itself in place of --last.")


def _is_correction(history: History, host: Host, prompt: str) -> bool:
    """Return True if the prompt calls a skill by name, or asks the agent to run this command.

    Users do both after a wrong hint, and mean the prompt before it.
    """
    called = _CALL.match(prompt)
    if called and history.workspace.inventory(host).find(called[1]):
        return True
    return bool(_TEACHING.search(prompt[:500]))
