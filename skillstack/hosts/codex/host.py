"""The `Host` object for Codex."""

from skillstack.hosts.base import Host
from skillstack.hosts.codex.controls import CodexControls, CodexSwitch
from skillstack.hosts.codex.hooks import CodexHooks
from skillstack.hosts.codex.skills import CodexSkills
from skillstack.hosts.codex.transcripts import CodexTranscripts

HOST = Host(CodexSkills(), CodexHooks(), CodexControls(), CodexTranscripts(), switch=CodexSwitch())
