"""Run skillstack in a real terminal of 80 columns and 24 lines."""

import os
import pty
import termios

import forks
from pexpect import EOF
from pexpect.fdpexpect import fdspawn

ENTER, DOWN, CLEAR_LINE, CTRL_C = "\r", "\x1b[B", "\x15", "\x03"


def _start(arguments):
    os.environ.update(TERM="xterm", PROMPT_TOOLKIT_NO_CPR="1")
    termios.tcsetwinsize(0, (24, 80))
    forks.command(*arguments)


class Terminal:
    def __init__(self, *arguments):
        self.pid, screen = pty.fork()
        if not self.pid:
            forks.become(_start, arguments)
        self.child = fdspawn(screen, encoding="utf-8", timeout=30)

    def answer(self, question, keys=""):
        self.child.expect_exact(question)
        self.child.send(keys + ENTER)

    def finish(self):
        self.child.expect(EOF)
        self.child.close()
        return forks.wait(self.pid)
