"""Each host is given the hook's timeout in the unit that it reads."""

import json

import pytest

from skillstack import limits
from skillstack.hosts.registry import HOSTS


@pytest.mark.parametrize(
    ("name", "key", "per_second"),
    [("gemini", "timeout", 1000), ("claude", "timeout", 1), ("codex", "timeout", 1), ("copilot", "timeoutSec", 1)],
)
def test_the_timeout_is_in_the_hosts_unit(machine, name, key, per_second):
    host = HOSTS[name]
    settings = json.loads(host.hooks.with_ours(None, machine.home / "hooks.json", ["skillstack-hook"]))
    (group,) = settings["hooks"][host.spec.prompt_event]
    (handler,) = group.get("hooks", [group])
    assert handler[key] == limits.HOST_TIMEOUT_SECONDS * per_second
