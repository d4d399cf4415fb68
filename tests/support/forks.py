"""Run skillstack in a copy of the test's own process.

A new interpreter spends up to three seconds on imports and on compiling the vocabulary. A fork has both already, and
still has its own streams, limits, signals and exit. What depends on how the program starts needs a new interpreter.
"""

import os
import signal
import subprocess
import sys
import tempfile
import traceback

from skillstack.cli import output
from skillstack.cli.main import main
from skillstack.hook import freshness
from skillstack.hook import main as hook_main
from skillstack.hook.check import check as check_in_background


def run(function, *arguments, data=b""):
    """Call `function` as the whole of a process, with `data` as its input. The result is like `subprocess.run`'s."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        os.pwrite(given.fileno(), data, 0)
        if not (child := os.fork()):
            for number, file in enumerate((given, out, err)):
                os.dup2(file.fileno(), number)
            become(function, *arguments)
        status = wait(child)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


def check(function):
    """Run assertions in a process that they may change for good."""
    done = run(function)
    assert (done.returncode, done.stderr.decode()) == (0, "")


def wait(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def become(function, *arguments):
    """In the child: leave pytest's streams behind, and never return to it."""
    status = 1
    try:
        sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
        sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
        sys.stderr = sys.__stderr__ = os.fdopen(2, "w", buffering=1, closefd=False)
        output.console.cache_clear()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        function(*arguments)
        status = 0
    except SystemExit as stop:
        status = 1 if isinstance(stop.code, str) else stop.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def command(*arguments):
    sys.argv = ["skillstack", *map(str, arguments)]
    main()


def hook(host):
    """The hook. A refresh that it starts has ended when it does, so a test has nothing to wait for."""

    def check_here(argv):
        signal.setitimer(signal.ITIMER_REAL, 0)
        check_in_background(*argv[-2:])

    freshness.detach = check_here
    sys.argv = ["skillstack.hook", "--host", host]
    hook_main.main()
