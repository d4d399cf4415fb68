"""Input costs time in proportion to its size. Only growth is judged, so the speed of the machine plays no part."""

import ast
import importlib
import random
import re
import time
from pathlib import Path

import pytest

import skillstack
from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.files import commented_json, credentials
from skillstack.language import tokens, wording
from skillstack.routing.prompt import pasted

PACKAGE = Path(skillstack.__file__).parent
CALLS = ("compile", "search", "match", "fullmatch", "sub", "split", "findall", "finditer")
FILLERS = [" ", "\n", "a", "A", "1", "a.", "a ", "a/", "-", '\\"']
SHORT, FACTOR, TRIALS = 1000, 8, 60


class Names(dict):
    """A module's names, with a plain word for each local variable that a pattern is put together from."""

    def __missing__(self, name):
        return "word"


def our_patterns():
    """Yield the place of each call of `re` in the package, its compiled pattern, and how that is used."""
    for path in sorted(PACKAGE.rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_bytes())):
            is_named_alike = isinstance(call, ast.Call) and getattr(call.func, "attr", "") in CALLS
            if is_named_alike and ast.unparse(call.func.value) == "re":
                module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
                names = Names(vars(importlib.import_module(module)), re=re)
                flags = [argument for argument in call.args[1:] if ast.unparse(argument).startswith("re.")]
                try:
                    text, *values = (eval(ast.unparse(node), {}, names) for node in [call.args[0], *flags])
                except (AttributeError, TypeError):
                    continue  # It is made of the data at hand, such as an escaped name.
                use = call.func.attr if call.func.attr in ("match", "fullmatch") else "findall"
                yield pytest.param(re.compile(text, *values), use, id=f"{module}:{call.lineno}")


def pieces_of(parsed):
    """Yield the runs of literal text in a parsed pattern, which are what can keep it going."""
    run = ""
    for item in parsed:
        if isinstance(item, tuple) and len(item) == 2 and item[0] is re._constants.LITERAL:
            run += chr(item[1])
            yield chr(item[1])
            continue
        if run:
            yield run
        run = ""
        if isinstance(item, tuple | list | re._parser.SubPattern):
            yield from pieces_of(item)
    if run:
        yield run


def seconds(function, text):
    started = time.process_time()
    function(text)
    return time.process_time() - started


def grows_faster_than_its_input(function, start, unit, end=""):
    def cost(size):
        return seconds(function, start + unit * (size // len(unit)) + end)

    if cost(SHORT) < 0.0002:
        return False
    short = min(cost(SHORT) for _ in range(3))
    # A square would grow 64 times.
    return all(cost(FACTOR * SHORT) > 3 * FACTOR * short for _ in range(2))


def slow_inputs(pattern, use):
    pieces = sorted(set(pieces_of(re._parser.parse(pattern.pattern, pattern.flags))))
    if isinstance(pattern.pattern, bytes):
        function = lambda text: getattr(pattern, use)(text.encode())  # noqa: E731
    else:
        function = getattr(pattern, use)
    draw, choices = random.Random(0), pieces + FILLERS
    inputs = [("", unit, "\0") for unit in choices]
    inputs += [(start, unit, "\0") for start in pieces if start[1:] or not start.isalpha() for unit in FILLERS[:3]]
    for _ in range(TRIALS):
        start, unit = ("".join(draw.choices(choices, k=draw.randint(least, 3))) for least in (0, 1))
        inputs.append((start, unit, draw.choice(["", "\n", "\0"])))
    return (parts for parts in inputs if grows_faster_than_its_input(function, *parts))


@pytest.mark.parametrize(("pattern", "use"), list(our_patterns()))
def test_each_regular_expression_is_linear(pattern, use):
    assert next(slow_inputs(pattern, use), None) is None


@pytest.mark.parametrize("pattern", [r"<pre>.*?</pre>", r"\s+#", r'"(?:[^"\\]|\\.)*"'])
def test_a_slow_expression_is_caught(pattern):
    assert next(slow_inputs(re.compile(pattern), "findall"), None)


def masked_in_pieces(text):
    """Masking is linear only in the number of its pieces, so even the short text must have several."""
    credentials.masked(text * 3)


def toml(text):
    with pytest.raises(SkillstackError):
        files.parse_toml(text, Path("pyproject.toml"))


@pytest.mark.parametrize(
    ("function", "start", "unit", "end"),
    [
        (tokens.fold, "a", "\u0316\u0301", ""),
        (pasted.typed_text, "[skillstack]", "\n", "x"),
        (pasted.typed_text, "", "<pre>", ""),
        (pasted.typed_text, "", '"a b c" ', ""),
        (wording.spoken, "", "".join(map(chr, range(0x4E00, 0x5000))), ""),
        (commented_json.plain, '{"a": "', '\\"', ""),
        (masked_in_pieces, "", "://a:", ""),
        (toml, "", "a.", "a = 1"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_readers_are_linear(function, start, unit, end):
    assert not grows_faster_than_its_input(function, start, unit, end)
