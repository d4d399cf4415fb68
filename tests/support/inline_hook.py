"""Run the hook in the test's own process, which costs half as much as a fork.

It has no deadline there. A test of the hook as a process uses `Machine.send` or `Machine.send_forked`.
"""

import _thread
import io
import os
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from skillstack.hook import freshness
from skillstack.hook import main as hook_main
from skillstack.hook.check import check
from skillstack.hosts.registry import HOSTS
from skillstack.setup.hooks import hook_argv


def run(host, data):
    """Send `data` to the hook, and return a result like `subprocess.run`'s. Any refresh has ended by then."""
    given, out, err = io.BytesIO(data), io.TextIOWrapper(io.BytesIO()), io.StringIO()
    own_os = SimpleNamespace(**vars(os) | {"read": lambda _, size: given.read(size), "_exit": sys.exit})
    no_threads = SimpleNamespace(allocate_lock=_thread.allocate_lock, start_new_thread=lambda *_: None)
    with (
        patch.multiple(hook_main, os=own_os, _thread=no_threads, _signal=None),
        patch.object(freshness, "detach", lambda argv: check(*argv[-2:])),
        patch.object(sys, "argv", ["skillstack.hook", "--host", host]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        hook_main.main()
    return subprocess.CompletedProcess(host, stop.value.code, out.buffer.getvalue(), err.getvalue().encode())


def shell_line(host):
    """Return the hook's command as most hosts' settings hold it."""
    return shlex.join(hook_argv(HOSTS[host])) + "; exit 0"


def run_probe(argv, **options):
    """Stand in for the probe's `subprocess.run`. Any command but our own, unaltered one is really started."""
    for host in HOSTS:
        if argv in (hook_argv(HOSTS[host]), ["/bin/sh", "-c", shell_line(host)]):
            with chdir(options["cwd"]), patch.dict(os.environ, options["env"], clear=True):
                return run(host, options["input"])
    return subprocess.run(argv, **options)
