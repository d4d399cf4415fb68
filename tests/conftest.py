import gc
import os
import subprocess
from contextlib import suppress
from unittest.mock import patch

import pytest
import real_hosts
import shortcuts
from generated_transcripts import Claude, Codex
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from machine import Machine

from skillstack.hook.freshness import last_failure
from skillstack.host_specs import SPECS
from skillstack.setup import probe
from skillstack.store.cache_files import refresh_claim

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis would parse each loaded module for constants. That takes seconds, and ties the examples to the test order.
providers.is_local_module_file = lambda path: False


def pytest_runtest_logfinish():
    """Free each test's catalogs. The program seldom collects garbage, and a large process is slow to fork."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def prepared_vocabulary(tmp_path_factory):
    shortcuts.warm_up()
    return shortcuts.prepare_vocabulary(tmp_path_factory.mktemp("vocabulary"))


@pytest.fixture
def machine(tmp_path, monkeypatch, request, prepared_vocabulary):
    """An empty home. Nothing of the real environment is left to find the real one by."""
    created = Machine(tmp_path.resolve(), getattr(request, "param", "home"))
    monkeypatch.chdir(created.project)
    shortcuts.take(monkeypatch, prepared_vocabulary)
    with patch.dict(os.environ, created.environment, clear=True):
        yield created
        with suppress(AssertionError):
            # A refresh that failed has ended too, though its claim stays.
            created.wait_until(lambda: not os.path.exists(refresh_claim()) or last_failure(), 5)


@pytest.fixture
def real_probe(machine, monkeypatch):
    """Commands that try the hook start a new interpreter for it, as they do for a user."""
    monkeypatch.setattr(probe, "subprocess", subprocess)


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
