"""The `demo` command, which runs the real commands on the bundled examples in a temporary home."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from skillstack import files
from skillstack.changes import shell
from skillstack.cli import options, output
from skillstack.errors import SkillstackError
from skillstack.hosts.registry import HOSTS
from skillstack.setup import hooks, probe

app = typer.Typer()
PROMPTS = (
    "there's a bug in login",
    "it still crashes on an empty password",
    "add tests for it",
    "thanks, that works",
    "ok commit this",
    "draft the changelog for v2.3, and make it read naturally",
)
COLUMNS = 80
_SETTING_PREFIXES = ("SKILLSTACK_", "SKILL_ROUTER_", "BM25_", "OMICS_", "XDG_", "HERMES_")
_HOME_VARIABLES = {host.spec.home_variable for host in HOSTS.values()}
_HOST = next(host for host in HOSTS.values() if host.hooks and not host.asks_approval)


@app.command(epilog=options.example("demo"))
def demo() -> None:
    """Try skillstack on example skills. Your own files are not changed."""
    os.environ[output.COLUMNS_VARIABLE] = str(min(COLUMNS, shutil.get_terminal_size().columns))
    with tempfile.TemporaryDirectory(prefix="skillstack-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        shutil.copytree(files.bundled("examples") / "skills", home / _HOST.spec.home_folder / "skills")
        project = shutil.copytree(files.bundled("examples") / "project", home / "project")
        environment = _environment(home)

        def step(title: str, *arguments: str) -> None:
            output.say()
            output.heading(title)
            output.verbatim(f"$ {shell.line(['skillstack', *arguments])}", "cyan")
            sys.stdout.flush()
            command = [sys.executable, "-P", "-m", "skillstack", *arguments]
            if subprocess.run(command, cwd=project, env=environment, stdin=subprocess.DEVNULL).returncode:
                raise SkillstackError("demo_failed", "That step failed.", "Reinstall skillstack.")

        output.say("This runs in a temporary home with some example skills, and leaves nothing behind.")
        step("Index every installed skill", "index", "build")
        step("Find one by what it does", "search", "slow database query", "--limit", "3")
        step("The project's profile names the few that matter here", "profile", "show")
        output.say()
        output.heading("A conversation, and what the hook tells the agent")
        for prompt in PROMPTS:
            reply = probe.send(_HOST.spec, hooks.hook_argv(_HOST), project, prompt, environment, session="demo")
            if reply.error:
                raise SkillstackError("demo_failed", f"The hook failed: {reply.error}", "Reinstall skillstack.")
            output.say(f"> {prompt}", "cyan", hang=2)
            for line in reply.hint.replace(str(home), "~").splitlines() or ["(nothing)"]:
                output.say(line, indent=2, hang=2)
        output.say("A skill is hinted once in a conversation, and small talk gets no hint.", "dim")
        step("A recall check proves the routing", "recall-check")
    output.say()
    output.say(
        "Now your own: `skillstack profile --apply` in a project, then `skillstack hook install --apply`.", "bold"
    )


def _environment(home: Path) -> dict[str, str]:
    """Return an environment in which skillstack sees only the temporary home."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_SETTING_PREFIXES) and name not in _HOME_VARIABLES
    }
    return environment | {
        output.COLUMNS_VARIABLE: os.environ[output.COLUMNS_VARIABLE],
        "HOME": str(home),
        "USERPROFILE": str(home),
        "SKILLSTACK_CACHE": str(home / "cache"),
        "SKILLSTACK_SYSTEM_DIR": str(home / "system"),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home / "data"),
        # After `pip install --user`, Python must still find skillstack in the real home.
        "PYTHONUSERBASE": site.getuserbase(),
    }
