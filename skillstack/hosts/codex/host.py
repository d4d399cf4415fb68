"""The `Host` object for Codex."""

from skillstack.hosts.base import Host
from skillstack.hosts.codex.controls import CodexControls, CodexSwitch
from skillstack.hosts.codex.hooks import CodexHooks
from skillstack.hosts.codex.skills import CodexSkills

HOST = Host(CodexSkills(), CodexHooks(), CodexControls(), switch=CodexSwitch())
