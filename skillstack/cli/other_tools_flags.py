"""The translation of other skill routers' flags into ours, which keeps them out of the help."""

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


def _split_at_equals(words: list[str], flags: set[str]) -> list[str]:
    """Return the words with `--flag=value` split in two, for the given flags only."""
    result = []
    for word in words:
        if word.partition("=")[0] in flags:
            result += word.split("=", 1)
        else:
            result.append(word)
    return result


def translate(given: list[str]) -> list[str]:
    """Return the command line with other tools' flags replaced by ours. Words after `--` stay as they are."""
    command = given[0] if given else ""
    renamed = _RENAMED | _RENAMED_BY_COMMAND.get(command, {})
    known = {*renamed, *_NOW_ARGUMENTS, *(flag for flag, _ in _WITH_VALUE), "--roots"}
    end = given.index("--") if "--" in given else len(given)
    words = _split_at_equals(given[:end], known)
    result: list[str] = []
    arguments = given[end + 1 :]
    while words:
        word = words.pop(0)
        if word == "--roots" and words:
            while words and not words[0].startswith("-"):
                result += ["--root", words.pop(0)]
        elif word in _NOW_ARGUMENTS and words:
            arguments.append(words.pop(0))
        elif words and (word, words[0]) in _WITH_VALUE:
            result += _WITH_VALUE[word, words.pop(0)]
        elif word in _FLAGS:
            result += _FLAGS[word]
        else:
            result.append(renamed.get(word, word))
    # In skillspec, `index` has no subcommand.
    if command == "index" and "--root" in result and result[1].startswith("-"):
        result.insert(1, "build")
    return [*result, "--", *arguments] if arguments else result
