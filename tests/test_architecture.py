import ast
from pathlib import Path

import skillstack

PACKAGE = Path(skillstack.__file__).parent
# Each may import only from those before it. The top-level modules come first of all.
LAYERS = ["routing", "changes", "index", "hosts", "workspace", "profile", "setup", "recall", "checks", "hook", "cli"]
USED_EVERYWHERE = "skillstack.profile.model."  # The profile file itself, which imports only `changes`.


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_inward():
    for position, layer in enumerate(LAYERS):
        above = tuple(f"skillstack.{name}." for name in LAYERS[position + 1 :])
        modules = list((PACKAGE / layer).glob("*.py"))
        assert modules
        used = [(path.name, name) for path in modules for name in imports(path) if not name.startswith(USED_EVERYWHERE)]
        assert not [pair for pair in used if pair[1].startswith(above)]


def test_routing_does_no_io():
    used = {name for path in (PACKAGE / "routing").glob("*.py") for name in imports(path)}
    outside = {name.split(".")[0] for name in used if not name.startswith("skillstack.routing")}
    assert outside <= {
        "__future__",
        "Stemmer",
        "snowballstemmer",
        "bisect",
        "collections",
        "itertools",
        "math",
        "re",
        "typing",
        "unicodedata",
    }


def test_nothing_uses_the_network():
    used = {name.split(".")[0] for path in PACKAGE.rglob("*.py") for name in imports(path)}
    assert "sqlite3" in used
    assert not used & {"socket", "ssl", "http", "urllib", "requests", "httpx", "asyncio"}
