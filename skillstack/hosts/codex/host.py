"""Codex's parts."""

from skillstack.hosts.base import Host
from skillstack.hosts.codex.controls import CodexControls
from skillstack.hosts.codex.hooks import CodexHooks
from skillstack.hosts.codex.skills import CodexSkills

HOST = Host(CodexSkills(), CodexHooks(), CodexControls())
