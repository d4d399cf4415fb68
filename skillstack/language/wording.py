"""Text as the plain list of words that the vocabulary is written in. Small words stay, and nothing is stemmed."""

from functools import cache
from itertools import chain

from skillstack.language.sentences import sentences
from skillstack.language.tokens import fold, is_unspaced, split_humps, words

STOP, PAUSE = ".", ","
_MARKS = ".,;:!?()[]\"'`*"
_SPELLED = (("can't", "can not"), ("won't", "will not"), ("n't", " not"), ("c++", "cpp"), ("c#", "csharp"))
_TYPED_FAST = {f"{verb}nt": [verb, "not"] for verb in "do does did is are was should would could has have".split()}
_TYPED_FAST |= {"cant": ["can", "not"], "cannot": ["can", "not"], "wont": ["will", "not"]}
_WIDE_MARKS = {"，": ", ", "、": ", ", "：": ", ", "¿": "", "¡": ""}
_AFTER_THE_VERB_GO = frozenset("ahead to through back over on for into with live up down out away from".split())
_AFTER_THE_LANGUAGE_GO = frozenset(
    "code module modules mod project test tests service package function struct program file files app binary server "
    "interface version build vet generics concurrency".split()
)


def spoken(text: str) -> list[str]:
    """Return the words of a text, with STOP between its sentences."""
    return [word for sentence in sentences(text) for word in (*sentence_words(sentence), STOP)][:-1]


def sentence_words(text: str) -> list[str]:
    """Return one sentence's words. A name from the code becomes a stand-in, so `commit_hash` asks for no commit."""
    if not text.isascii():
        text = " ".join([chunk if chunk.isascii() else _with_spaces(chunk) for chunk in text.split()])
    chunks = text.split()
    if "@" in text or "go" in text or "Go" in text:
        _mark_files_and_go(chunks)
    return list(chain.from_iterable(map(_with_ending, chunks)))


def _with_spaces(chunk: str) -> str:
    """Return the chunk with spaces around each character of a script that has none, and with plain marks."""
    return "".join(f" {c} " if is_unspaced(c) else _WIDE_MARKS.get(c, c) for c in chunk)


def _mark_files_and_go(chunks: list[str]) -> None:
    """Put a comma after each attached file, and write "golang" where "go" is the language."""
    for at, chunk in enumerate(chunks):
        if chunk[0] == "@" and (not at or chunks[at - 1][-1] in ".,"):
            chunks[at] += ","  # Files that are attached in front of a request are not part of its sentence.
        if chunk.strip(_MARKS) in ("go", "Go") and _is_the_language(chunks, at):
            chunks[at] = chunk.lower().replace("go", "golang")


@cache
def _with_ending(chunk: str) -> list[str]:
    """Return a chunk's words, followed by PAUSE if it ends with a comma or a colon, or is a dash or a bullet."""
    found, ending = _chunk_words(chunk.strip(_MARKS), chunk), chunk.rstrip(")\"'`*")[-1:]
    return [*found, PAUSE] if ending in (",", ":") or chunk in ("-", "--", "–", "—", "->", "*") else found


def _chunk_words(bare: str, chunk: str) -> list[str]:
    """Return the words for a chunk of text. `bare` is the chunk without the marks around it.

    A link, an error's name, a number or a name from the code becomes a stand-in word.
    """
    if (
        bare.isascii()
        and bare.isalpha()
        and (bare.islower() or bare.istitle())
        and chunk[0] not in ".'[{("
        and "()" not in chunk
    ):
        return _TYPED_FAST.get(bare.lower()) or [bare.lower()]  # This is a shortcut for ordinary words.
    if "://" in bare:
        return ["link"]
    if bare.endswith(("Error", "Exception")) and bare not in ("Error", "Exception"):
        return ["errorname"]
    stem, dot, ending = bare.rpartition("/")[2].partition(":")[0].rpartition(".")
    if dot and ending.lower() == "md":
        return [*words(split_humps(stem)), "md"] if "docs/" not in bare else ["docs"]
    kept_length = 4 if "." in bare else 3  # A number such as 404 or 3.11 is kept as it is.
    if bare.lstrip("vV").replace(".", "").isdecimal() and len(bare) != kept_length:
        return ["number"]
    is_path = bare.count("/") > 1 or (dot and ("/" in bare or ending == "go"))
    is_literal = chunk.lstrip("[{(")[:1] == "'" and chunk.rstrip(",:]})")[-1:] == "'"
    if (
        is_path
        or is_literal
        or bare.startswith("@")
        or "_" in bare
        or "()" in chunk
        or (bare[:2].islower() and bare.isalpha() and not bare.islower())
    ):
        if not dot or not ending.isalpha():
            return ["codename"]
        return ["codename", "golang" if ending == "go" else ending.lower()]
    text = fold(bare) if not chunk.lower().startswith(".net") else "dotnet"
    for short, full in _SPELLED:
        text = text.replace(short, full)
    return [part for word in words(text) for part in _TYPED_FAST.get(word) or (word,)]


def _is_the_language(chunks: list[str], at: int) -> bool:
    """Return True if the "go" at this position means the language and not the verb."""
    before = chunks[at - 1].lower() if at else STOP
    after = "".join(chunks[at + 1 : at + 2]).strip(_MARKS).lower() if chunks[at][-1].isalpha() else ""
    if before in ("in", "idiomatic", "using") or after in _AFTER_THE_LANGUAGE_GO:
        return before not in ("let's", "lets", "to", "and") or chunks[at][0] == "G"
    return chunks[at].strip(_MARKS) == "Go" and before[-1] not in ".!?" and after not in _AFTER_THE_VERB_GO
