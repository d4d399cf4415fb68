"""The `Host` object for Claude Code."""

from skillstack.hosts.base import Host
from skillstack.hosts.claude.controls import ClaudeControls, ClaudeSwitch
from skillstack.hosts.claude.hooks import ClaudeHooks
from skillstack.hosts.claude.skills import ClaudeSkills

HOST = Host(ClaudeSkills(), ClaudeHooks(), ClaudeControls(), switch=ClaudeSwitch())
