import os
from contextlib import suppress
from unittest.mock import patch

import pytest
import real_hosts
from generated_transcripts import Claude, Codex
from hypothesis import HealthCheck, settings
from machine import Machine

from skillstack.host_specs import SPECS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def machine(tmp_path, monkeypatch, request):
    """An empty home. Nothing of the real environment is left to find the real one by."""
    created = Machine(tmp_path.resolve(), getattr(request, "param", "home"))
    monkeypatch.chdir(created.project)
    with patch.dict(os.environ, created.environment, clear=True):
        yield created
        with suppress(AssertionError):
            created.wait_for_refresh(5)


@pytest.fixture
def library(machine):
    """The example skills, installed for both hosts."""
    machine.install_examples()
    return machine


@pytest.fixture
def profiled(library):
    """And the example project's profile."""
    library.use_example_profile()
    return library


@pytest.fixture
def ready(profiled):
    """And the hooks, installed and approved."""
    profiled.install_hooks()
    return profiled


@pytest.fixture(params=SPECS)
def host(request):
    """The name of a real host that can run here."""
    if reason := real_hosts.obstacle(request.param):
        (pytest.fail if request.param in real_hosts.REQUIRED else pytest.skip)(reason)
    return request.param


@pytest.fixture(params=[Claude, Codex])
def past(profiled, request):
    """The example project, with a way to write each host's past conversations."""
    profiled.host = request.param.__name__.lower()
    profiled.talk = lambda days_ago=0, project=profiled.project: request.param(profiled.home, project, days_ago)
    profiled.skill = lambda name: profiled.codex_skills / name / "SKILL.md"
    return profiled
