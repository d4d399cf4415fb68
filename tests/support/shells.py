"""Run a command line in a shell."""

import shlex
import subprocess

from machine import PROGRAM

SKILLSTACK = shlex.join(PROGRAM)


def in_shell(line, program="/bin/sh"):
    return subprocess.run([program, "-c", line], capture_output=True, text=True)
