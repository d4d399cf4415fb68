"""The facts that any text file can hold: piped downloads, paths of credentials and invisible characters.

Each pattern runs once over a line and repeats within bounds, so the time is linear in the size of the text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from skillstack.index.abilities.fact import Fact, quoted

_CONTINUED_LINES = 10
_DOWNLOADERS = ("curl", "wget", "iwr", "irm ", "invoke-webrequest", "invoke-restmethod", "downloadstring")
_DOWNLOAD = re.compile(rf"(?i)(?<![\w-])({'|'.join(map(str.strip, _DOWNLOADERS))})(?:\.exe)?(?:\(|[ \t]++(?!\|))")
_SHELL = r"(?:ba|z|da|k|fi)?sh|iex|invoke-expression|pwsh|powershell"
_PIPE_TO_SHELL = re.compile(
    rf"""(?ix) (?<!\|) \| &? \s*+
    (?: (?:sudo|env|\w++=\S{{0,200}}+|-\w++) \s++ ){{0,8}}  (?:/[\w/]{{0,30}}/)?
    (?: ({_SHELL}) (?![\w./-])
        # With a script or `-c`, an interpreter takes the download as data.
      | (python3?|node|perl|ruby|php) (?= \s++-(?![\w-]) | \s*+(?:$|[`;&"')\#]) ) )
    """
)
# These are `bash <(curl`, `sh -c "$(curl` and `iex (iwr`, up to where the download starts.
_SHELL_AROUND = re.compile(
    rf"""(?ix) (?<![\w.-]) ({_SHELL}|eval|source) \s*+
    (?: (?:-\w++\s++){{0,3}} (?: <\s*+<?\( | ["']?\$\( ) | \(++ (?:new-object\ [\w.]++\)\.)? ) \s*+
    (?={"|".join(_DOWNLOADERS)})
    """
)
_ADDRESS = re.compile(r"""(https?://)(?:[^\s/]{0,500}@)?([^\s"'`|)?#\\]++)""")

_SECRET_PLACES = """
    .env .ssh id_rsa id_ed25519 id_ecdsa .gnupg .netrc .npmrc .pypirc .pgpass .git-credentials .vault-token
    .aws/credentials .aws/config .azure/accesstokens.json .config/gcloud .config/gh/hosts.yml .kube/config
    .docker/config.json .cargo/credentials .codex/auth.json credentials.json /etc/shadow library/keychains
""".split()
_SECRET_PATH = re.compile(
    rf"(?i)(?<![\w)\]}}?])(?:~/)?(?:[\w-]{{0,40}}\.?credentials\.json|{'|'.join(map(re.escape, _SECRET_PLACES))})"
    r"(?![\w(]|/\.)(?:[./][\w-]{1,40}+){0,4}+"
)
# Samples, public keys and the settings of SSH hold no secret.
_PUBLIC_ENDINGS = (".example", ".sample", ".template", ".dist", ".pub", ".schema", "known_hosts", "_keys", "ssh/config")

_INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef]+"
)
# Emoji, Persian and Indic scripts need these after a visible character.
_PART_OF_A_SIGN = re.compile("[\ufe0e\ufe0f]?[\u200c\u200d]?")
_REGIONAL_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")


def facts(file: str, text: str) -> Iterator[Fact]:
    """Yield the facts in a text whose lines end in a line feed."""
    lines, lowered = text.split("\n"), text.lower()
    for number in _lines_with(lowered, _DOWNLOADERS):
        if download := _piped_download(_whole_command(lines, number)):
            yield Fact("piped_download", file, number, quoted(download))
    named = set()
    for number in _lines_with(lowered.replace("\\", "/"), _SECRET_PLACES):
        for path in credential_paths(lines[number - 1]):
            if path not in named:
                named.add(path)
                yield Fact("credential_path", file, number, quoted(path))
    if _INVISIBLE.search(text):
        for number, line in enumerate(lines, 1):
            if hidden := _invisible_characters(line):
                yield Fact("invisible_characters", file, number, _described(hidden))


def credential_paths(line: str) -> list[str]:
    """Return the paths in a line at which credentials are usually kept."""
    found = _SECRET_PATH.findall(line.replace("\\", "/"))
    return [path for path in found if not path.lower().endswith(_PUBLIC_ENDINGS)]


def _lines_with(text: str, words: Iterable[str]) -> list[int]:
    """Return the numbers of the lines that hold any of the words. This is far quicker than a pattern."""
    numbers = set()
    for word in words:
        number, counted_to = 1, 0
        start = text.find(word)
        while start >= 0:
            number += text.count("\n", counted_to, start)
            numbers.add(number)
            counted_to = start
            start = text.find(word, start + len(word))
    return sorted(numbers)


def _whole_command(lines: list[str], number: int) -> str:
    """Return a line together with the lines that continue it."""
    parts = []
    for line in lines[number - 1 : number + _CONTINUED_LINES]:
        line = line.strip()
        parts.append(line.removesuffix("\\"))
        is_table_row = line.startswith("|") and line.endswith("|")
        if is_table_row or not line.endswith(("\\", "|")):
            break
    return "\n".join(parts)


def _piped_download(command: str) -> str:
    """Return the downloader, the address and the shell of a command that runs a download, or "".

    The other arguments and the address's query are left out, because they often hold credentials.
    """
    download = _DOWNLOAD.search(command)
    if not download or "\n" in command[: download.start()]:
        return ""
    if shell := _PIPE_TO_SHELL.search(command, download.end()):
        # Of several downloads in one command, the last before the pipe is the one that is run.
        download = [download, *_DOWNLOAD.finditer(command, download.end(), shell.start())][-1]
    elif shell := _SHELL_AROUND.search(command):
        download = _DOWNLOAD.match(command, shell.end()) or download
    else:
        return ""
    address = _ADDRESS.search(command, download.end())
    source = address[1] + address[2] if address else "…"
    return f"{download[1]} {source} | {shell[shell.lastindex or 0]}"


def _invisible_characters(line: str) -> str:
    """Return the invisible characters of a line, except those that form an emoji or a letter."""
    line = _REGIONAL_FLAG.sub("", line)
    hidden = []
    for run in _INVISIBLE.finditer(line):
        before = line[max(0, run.start() - 1) : run.start()]
        after = line[run.end() : run.end() + 1]
        is_in_a_sign = not before.isascii() or after == "\u20e3"  # The latter draws a key around a digit.
        if not (is_in_a_sign and _PART_OF_A_SIGN.fullmatch(run[0])):
            hidden.append(run[0])
    return "".join(hidden)


def _described(characters: str) -> str:
    """Return the code and the name of the first character, and how many follow it."""
    first = characters[0]
    name = unicodedata.name(first, "control character").lower()
    more = f" and {len(characters) - 1:,} more" if len(characters) > 1 else ""
    return f"U+{ord(first):04X} ({name}){more}"
