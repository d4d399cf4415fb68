"""pyproject.toml holds the layers. These are the rules that import-linter cannot state."""

import ast
import re
import shutil
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import skillstack
from skillstack.host_specs import SPECS
from skillstack.hosts.registry import HOSTS
from skillstack.setup import hooks

PACKAGE = Path(skillstack.__file__).parent
# All that a plain prompt may load, beyond what `python -m` does.
ON_THE_PROMPTS_PATH = r"""(?x)
    __future__ | _?bisect | _json | _sqlite3 | encodings\.utf_8_sig | gc | math | zlib | Stemmer | snowballstemmer.*
  | skillstack (\.(errors|host_specs|limits|locations))?
  | skillstack\.hosts (\.hook_events)?
  | skillstack\.hook (\.(main|freshness|prompt))?
  | skillstack\.store (\.(cache_files|catalog|database|memory|quick_json|view|watch))?
  | skillstack\.language (\.(lookup|patterns|prompt_kinds|rarity|reading|sentences|tokens|word_frequency|wording))?
  | skillstack\.routing (\.\w+)*
"""


def modules(*outside):
    return [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in outside]


@cache
def all_nodes(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


def nodes(path, kind):
    return [node for node in all_nodes(path) if isinstance(node, kind)]


def imports(path):
    plain = (alias.name for node in nodes(path, ast.Import) for alias in node.names)
    return {name.split(".")[0] for name in [*plain, *(node.module for node in nodes(path, ast.ImportFrom))]}


def texts(path):
    return [node.value for node in nodes(path, ast.Constant) if isinstance(node.value, str)]


def full_imports(path):
    """Each module that a file imports, by its whole name."""
    found = {alias.name for node in nodes(path, ast.Import) for alias in node.names}
    for node in nodes(path, ast.ImportFrom):
        for alias in node.names:
            whole = f"{node.module}.{alias.name}"
            found.add(whole if source_of(whole) else node.module)
    return found


def source_of(module):
    path = PACKAGE.parent.joinpath(*module.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def import_graph():
    return {path: set(filter(None, map(source_of, full_imports(path)))) for path in modules()}


@pytest.mark.parametrize(
    ("path", "line", "is_kept"),
    [
        ("config.py", "", True),
        ("config.py", "import skillstack.cli.output", False),
        ("stray.py", "", False),
        ("checks/audit.py", "import skillstack.hosts.codex.settings", False),
        ("index/build.py", "import sqlite3", False),
    ],
)
def test_the_import_contracts_hold_and_can_fail(tmp_path, path, line, is_kept):
    shutil.copytree(PACKAGE, tmp_path / "skillstack", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(PACKAGE.parent / "pyproject.toml", tmp_path)
    with (tmp_path / "skillstack" / path).open("a") as module:
        module.write(line)
    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode == 0, " BROKEN" not in done.stdout) == (is_kept, is_kept), done.stdout


def test_a_plain_prompt_loads_only_what_is_allowed(ready):
    def loaded(*argv):
        done = subprocess.run([argv[0], "-X", "importtime", *argv[1:]], input=event, capture_output=True)
        return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}

    event = ready.event("merge the PDF pages")
    ready.hook("a first prompt makes the view")
    reply, used = loaded(*hooks.hook_argv(HOSTS["claude"]))
    _, anyway = loaded(sys.executable, "-c", "import runpy, collections, contextlib, functools")
    if "snowballstemmer" in used:
        anyway |= loaded(sys.executable, "-c", "import snowballstemmer")[1]
    assert b"pdf-tools" in reply and "skillstack.routing.decide" in used
    assert not [name for name in used - anyway if not re.fullmatch(ON_THE_PROMPTS_PATH, name)]


def test_no_host_is_named_outside_hosts():
    # The other routers' flags are a table of their words for the hosts.
    others = [path for path in modules("hosts", "host_specs.py") if path != PACKAGE / "cli" / "other_tools_flags.py"]
    assert not [(path.name, text) for path in others for text in texts(path) if text in SPECS]


def test_only_the_store_holds_sql():
    def has_sql(path):
        return any(re.search(r"SELECT |INSERT INTO|CREATE TABLE", text) for text in texts(path))

    assert {path.parent.name for path in modules() if has_sql(path)} == {"store"}


def test_routing_does_no_io():
    graph, reached = import_graph(), list((PACKAGE / "routing").rglob("*.py"))
    for path in reached:
        reached += graph[path].difference(reached)
    pure = "__future__ Stemmer snowballstemmer bisect collections functools itertools math re typing unicodedata"
    assert len(reached) > 25
    assert {name for path in reached for name in imports(path)} <= {"skillstack", *pure.split()}


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(import_graph()).static_order())) == len(modules())


def test_nothing_uses_the_network():
    used = {name for path in modules() for name in imports(path)}
    assert "sqlite3" in used
    assert not used & {"socket", "ssl", "http", "requests", "httpx", "asyncio"}
    assert {n.module for path in modules() for n in nodes(path, ast.ImportFrom) if "urllib" in n.module} == {
        "urllib.parse"
    }


def test_nothing_asks_pathlib_whether_a_file_is_there():
    """Those methods raise an error behind a folder that the user may not enter, where `os.path` says no."""
    raising = {"exists", "is_file", "is_dir", "is_symlink", "glob", "rglob"}
    calls = (ast.unparse(call.func) for path in modules() for call in nodes(path, ast.Call))
    asked = {name.rpartition(".")[0] for name in calls if name.rpartition(".")[2] in raising}
    assert asked == {"os.path", "glob", "entry", "Path(cache_files.PACKAGE)", "Path(cache_files.PACKAGE, package)"}


def test_no_command_is_put_together_from_text():
    found = []
    for path in modules():
        for node in nodes(path, ast.JoinedStr):
            text = "".join(part.value if isinstance(part, ast.Constant) else "\0" for part in node.values)
            found += re.findall(r"`(?:skillstack|git|npx|gh|ln|claude|codex) [^`]*\0", text)
    assert found == []
