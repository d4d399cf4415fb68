"""A user's machine in a temporary folder: a home, a git project, and the skillstack program."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import forks
import inline_hook

from skillstack import files, locations
from skillstack.cli.main import main
from skillstack.config import config_path
from skillstack.hosts import hook_events
from skillstack.hosts.codex.hooks import approval_hash
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.store import cache_files

APPLY = ("--apply", "--yes")
ROOT = Path(__file__).parents[2]
EXAMPLES = files.bundled("examples")
PROGRAM = [sys.executable, "-m", "skillstack"]
_NEW_REPOSITORY = {}  # The bytes of each file in a new `.git`, and None for each folder.


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict | list):
        content = json.dumps(content, indent=2) + "\n"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_json(path):
    return json.loads(path.read_bytes())


def add_skill(root, name, description, body="", extra=""):
    header = f"name: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n{extra}"
    return write(root / name / "SKILL.md", f"---\n{header}---\n\n{body or description}\n")


def hosts_with(part):
    """The names of the hosts that have one of the optional parts, such as "hooks"."""
    return [name for name, host in HOSTS.items() if getattr(host, part)]


def snapshot(folder):
    return {str(path): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


class Machine:
    def __init__(self, folder, home_name="home"):
        self.folder = folder
        self.home = folder / home_name
        self.codex, self.claude = self.home / ".codex", self.home / ".claude"
        self.codex_skills, self.claude_skills = self.home / ".agents" / "skills", self.claude / "skills"
        self.home.mkdir()
        # Git alone is on PATH, so that a real host of this machine is never taken for an installed one.
        (folder / "bin").mkdir()
        (folder / "bin" / "git").symlink_to(shutil.which("git"))
        self.environment = {
            "HOME": str(self.home),
            "PATH": str(folder / "bin"),
            "LANG": "C.UTF-8",
            "SKILLSTACK_SYSTEM_DIR": str(folder / "etc"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.project = self.new_project("project")
        self.profile = self.project / ".codex" / "skill-stack.json"
        self.cases = self.project / ".codex" / "skill-stack.recall.json"

    @property
    def cache(self):
        return Path(locations.cache())

    @property
    def config(self):
        return config_path()

    def new_project(self, name):
        """Make a git repository. Only the first is made by git, and the others are copies of it."""
        git_dir = self.folder / name / ".git"
        git_dir.parent.mkdir()
        if not _NEW_REPOSITORY:
            self.git("init", "-q", "--template=", cwd=git_dir.parent)  # Git's sample hooks would only cost time.
            write(git_dir / "info/exclude", "# Git's own comment.\n")
            _NEW_REPOSITORY.update({os.path.relpath(path, git_dir): data for path, data in snapshot(git_dir).items()})
        for relative, data in _NEW_REPOSITORY.items():
            if data is None:
                (git_dir / relative).mkdir(parents=True, exist_ok=True)
            else:
                write(git_dir / relative, data)
        return self.folder / name

    def git(self, *arguments, cwd=None):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd or self.project, env=self.environment, capture_output=True, check=True)
        return done.stdout.decode()

    def install_examples(self):
        """For both hosts, as skill installers do it: one copy, and links to it."""
        shutil.copytree(EXAMPLES / "skills", self.codex_skills)
        self.codex.mkdir(exist_ok=True)
        self.claude_skills.mkdir(parents=True)
        for skill in self.codex_skills.iterdir():
            (self.claude_skills / skill.name).symlink_to(skill)

    def use_example_profile(self):
        shutil.copytree(EXAMPLES / "project", self.project, dirs_exist_ok=True)

    def run(self, *arguments, code=0, cwd=None):
        out, err, status = io.StringIO(), io.StringIO(), 0
        os.chdir(cwd or self.project)
        with (
            patch.object(sys, "argv", ["skillstack", *map(str, arguments)]),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as stop:
                status = stop.code or 0
        assert code in (None, status), f"exit {status}\n{out.getvalue()}{err.getvalue()}"
        return Result(status, out.getvalue(), err.getvalue())

    def json(self, *arguments, **options):
        return self.run(*arguments, "--json", **options).json

    def error(self, *arguments, **options):
        return self.json(*arguments, code=1, **options)["error"]

    def hinted(self, prompt, *arguments, **options):
        return [skill["name"] for skill in self.json("route", prompt, *arguments, **options)["skills"]]

    def listed(self, *arguments, **options):
        return [skill["name"] for skill in self.json("list", *arguments, **options)["skills"]]

    def hook_command(self, host="claude"):
        return inline_hook.shell_line(host)

    def send(self, data, host="claude", command=None, **options):
        """Run the hook's command line in a shell, as a host does."""
        options.setdefault("cwd", self.project)
        return subprocess.run(
            ["/bin/sh", "-c", command or self.hook_command(host)],
            input=data,
            capture_output=True,
            timeout=60,
            **options,
        )

    def send_forked(self, data, host="claude"):
        """Run the hook in a fork, which is quicker than `send`."""
        os.chdir(self.project)
        return forks.run(forks.hook, host, data=data)

    def send_inline(self, data, host="claude"):
        """Run the hook in this process, which is quicker still."""
        os.chdir(self.project)
        return inline_hook.run(host, data)

    def event(self, prompt, cwd=None, host="claude", **more):
        event = {"hook_event_name": HOSTS[host].spec.prompt_event, "cwd": str(cwd or self.project), "prompt": prompt}
        event |= more
        return json.dumps(event).encode()

    def hook(self, prompt, host="claude", cwd=None, session=None, **options):
        return self.context(self.event(prompt, cwd, host, session_id=session), host, **options)

    def start(self, host="claude", source="startup", session=None, name=None, **options):
        event = {"hook_event_name": name or HOSTS[host].spec.session_event, "cwd": str(self.project), "source": source}
        return self.context(json.dumps(event | {"session_id": session}).encode(), host, **options)

    def context(self, event, host, is_real=False, **options):
        """What the hook tells the model. `is_real`, or any option of `send`, runs it as a host does."""
        done = self.send(event, host, **options) if is_real or options else self.send_inline(event, host)
        assert (done.returncode, done.stderr) == (0, b"")
        return hook_events.context_of(json.loads(done.stdout)) if done.stdout else ""

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def wait_for_refresh(self, seconds=60):
        self.wait_until(lambda: not os.path.exists(cache_files.refresh_claim()), seconds)

    def approve_in_codex(self, hooks=True):
        """Write what Codex stores when the user trusts the project and approves its hooks."""
        lines = [f"[projects.{json.dumps(str(self.project))}]", 'trust_level = "trusted"']
        for handler in HOSTS["codex"].handlers(Project.at(self.project)) if hooks else ():
            event = re.sub("(?<=.)([A-Z])", r"_\1", handler.event).lower()
            key = json.dumps(f"{handler.path}:{event}:{handler.group}:{handler.position}")
            lines += [f"[hooks.state.{key}]", f'trusted_hash = "{approval_hash(handler)}"']
        with (self.codex / "config.toml").open("a") as config:
            config.write("\n".join(lines) + "\n")

    def trust(self, host):
        """Answer a host's questions about the project and the hooks, as a user would."""
        if host == "codex":
            self.codex.mkdir(exist_ok=True)
            self.approve_in_codex()
        elif host == "copilot":
            write(self.home / ".copilot/config.json", {"trustedFolders": [str(self.project)]})
        elif host == "pi":
            write(self.home / ".pi/agent/trust.json", {str(self.project): True})

    def install_hooks(self):
        self.run("hook", "install", *APPLY)
        self.approve_in_codex()
        time.sleep(0.03)  # A file that was written this instant counts as changing, and would start a refresh.
        self.run("index", "build")
