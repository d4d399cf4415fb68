"""Run skillstack in a real terminal of 80 columns."""

import os

import pexpect
from machine import PROGRAM

ENTER, DOWN, CLEAR_LINE = "\r", "\x1b[B", "\x15"


class Terminal:
    def __init__(self, *arguments):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.child = pexpect.spawn(
            PROGRAM[0], [*PROGRAM[1:], *arguments], env=environment, encoding="utf-8", timeout=30, dimensions=(40, 80)
        )

    def answer(self, question, keys=""):
        self.child.expect_exact(question)
        self.child.send(keys + ENTER)

    def finish(self):
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus
