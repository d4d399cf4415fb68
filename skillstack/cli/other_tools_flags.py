"""Flags as the users of other skill routers type them, rewritten to ours so that the help stays short."""

_RENAMED = {"--out": "--output", "--index-root": "--index", "--project-root": "--project"}
_RENAMED_BY_COMMAND = {"route": {"--profile": "--policy"}}
_NOW_ARGUMENTS = ("--query", "--acceptance")
_WITH_VALUE = {
    ("--format", "json"): ["--json"],
    ("--format", "simple"): [],
    ("--current-harness", "agents"): ["--host", "codex"],
    ("--current-harness", "codex"): ["--host", "codex"],
    ("--current-harness", "claude-local"): ["--host", "claude"],
}
_FLAGS = {"--claude-only": ["--host", "claude"], "--codex-only": ["--host", "codex"]}


def translate(given: list[str]) -> list[str]:
    command = given[0] if given else ""
    renamed = _RENAMED | _RENAMED_BY_COMMAND.get(command, {})
    known = {*renamed, *_NOW_ARGUMENTS, *(flag for flag, _ in _WITH_VALUE), "--roots"}
    end = given.index("--") if "--" in given else len(given)
    words = [part for word in given[:end] for part in (word.split("=", 1) if word.split("=")[0] in known else [word])]
    result: list[str] = []
    arguments = given[end + 1 :]
    while words:
        word, following = words.pop(0), words[0] if words else None
        if word == "--roots" and words:
            while words and not words[0].startswith("-"):
                result += ["--root", words.pop(0)]
        elif word in _NOW_ARGUMENTS and words:
            arguments.append(words.pop(0))
        elif following and (word, following) in _WITH_VALUE:
            result += _WITH_VALUE[word, words.pop(0)]
        else:
            result += _FLAGS.get(word, [renamed.get(word, word)])
    if command == "index" and "--root" in result and result[1].startswith("-"):
        result.insert(1, "build")
    return [*result, "--", *arguments] if arguments else result
