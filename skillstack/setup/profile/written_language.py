"""The human language that a skill is written in, and the one that the user reads."""

import os
import re
import unicodedata
from collections import Counter
from functools import cache

from skillstack.language import kinds
from skillstack.language.tokens import fold, is_unspaced, words

ENGLISH = "en"
UNSPACED_LETTERS = 3  # One Chinese, Japanese or Korean character says as much as this many Latin letters.
_LANGUAGE_OF_SCRIPT = {"CJK": "zh", "HANGUL": "ko", "CYRILLIC": "ru"}


def users_language() -> str:
    """Return the code of the language in the user's locale, or English if the locale names none."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if found := re.match(r"[a-z]{2,3}(?![a-z])", os.environ.get(variable, "")):
            return found[0]
    return ENGLISH


def language_of(text: str) -> str:
    """Return the code of a text's language, or "" for a script that the vocabulary does not know.

    The script decides. For the Latin script, the small words such as "the" and "und" decide.
    """
    scripts: Counter[str] = Counter()
    if not text.isascii():
        for letter in filter(str.isalpha, unicodedata.normalize("NFKC", text)):
            script = unicodedata.name(letter, "").partition(" ")[0]
            scripts[script] += UNSPACED_LETTERS if is_unspaced(letter) else 1
    latin = scripts.pop("LATIN", 0)
    if scripts.total() > latin:
        if scripts["HIRAGANA"] or scripts["KATAKANA"]:
            return "ja"
        return _LANGUAGE_OF_SCRIPT.get(scripts.most_common(1)[0][0], "")
    said = set(words(fold(text)))
    counts = {language: len(said & markers) for language, markers in _markers().items()}
    best = max(counts, key=counts.__getitem__)
    # A single small word proves nothing, because English shares some of them, such as "do" and "as".
    return best if counts[best] > max(1, counts[ENGLISH]) else ENGLISH


@cache
def _markers() -> dict[str, set[str]]:
    """Return the small words that show each language."""
    grammars = {path.stem: kinds.vocabulary_file(path)["grammar"] for path in kinds.language_files()}
    return {language: set(words(fold(grammar.get("markers", "")))) for language, grammar in grammars.items()}
