"""The terms of a text: folded, stemmed words, and character pairs for scripts written without spaces."""

from functools import cache

try:
    from Stemmer import Stemmer

    stem = cache(Stemmer("english", 0).stemWord)  # The 0 turns off its own cache, which is slower than none.
except ImportError:  # PyStemmer has no wheel for Python 3.15. This is the same algorithm, slower to load.
    from snowballstemmer import stemmer

    stem = cache(stemmer("english").stemWord)

STOP_WORDS = frozenset(
    """
    a about above after again all also am an and any are as at be because been before being below between
    both but by can could did do does doing down during each few for from further had has have having he her
    here hers him his how i if in into is it its itself just me more most my no nor not of off on once only or
    other our ours out over own same she should so some such than that the their theirs them then there these
    they this those through to too under until up very was we were what when where which while who whom why
    will with would you your yours ll re ve don doesn didn isn aren wasn won dont let lets please us via etc
    going goes gone ahead thanks thank ok okay yes yeah yep yup nope
    au aux avec ce ces cette dans de des du elle en est et il je la le les ma mes moi mon ne nous ou pas peux
    pour que qui sur tu un une vous merci oui
    con del el es esta este las lo los para por se si su una gracias com em os uma
    auf bitte das dem den der die ein eine fur ich ist mit nicht und von zu danke
    可以 一下 一个 什么 怎么 如何 需要 使用 进行 谢谢 继续 现在 没有 不要 一些 是否 然后 已经 还是 或者
    一個 什麼 怎麼 進行 謝謝 繼續 現在 沒有 然後 已經 還是 帮忙 幫忙
    니다 합니 습니 세요 주세 해주 해줘 감사 하는 에서 으로
    """.split()
)
# These are pronouns and particles. A pair that holds one is almost never a word.
_GRAMMAR_CHARACTERS = frozenset("的了我你他她它们們吗嗎呢吧啊这這那把请請帮幫是在和就也都很をはがにのでともへ")
_LONGEST_WORD = 40
_FOLDED_AT_ONCE = 500  # The time to normalise a run of combining marks grows with its square.
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# This table puts ASCII letters in lower case, keeps digits, and turns other ASCII into spaces. Other bytes stay.
_LETTERS_AND_DIGITS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()


def is_unspaced(character: str) -> bool:
    """Return True if the character is Chinese, Japanese, Korean or Thai."""
    return "\u3040" <= character <= "\ud7af" or "\u0e00" <= character <= "\u0e7f" or character >= "\U00020000"


def fold(text: str) -> str:
    """Return the text in lower case, with plain apostrophes, no accents, and plain forms for full-width ones."""
    if text.isascii():
        return text.lower()
    import unicodedata

    if len(text) > _FOLDED_AT_ONCE:
        return "".join(fold(text[at : at + _FOLDED_AT_ONCE]) for at in range(0, len(text), _FOLDED_AT_ONCE))
    plain = unicodedata.normalize("NFKD", _one_apostrophe(text)).translate(_ACCENTS)
    return unicodedata.normalize("NFC", plain).casefold()


def _one_apostrophe(text: str) -> str:
    for mark in "’‘ʼ´＇′":
        text = text.replace(mark, "'")
    return text


class _WordCharacters(dict[int, int]):
    """A table for `str.translate` that turns every character that is not part of a word into a space.

    A regular expression would make every prompt pay for importing `re`.
    """

    def __missing__(self, code: int) -> int:
        # Indic and Thai vowel signs are part of a word, though they are not letters.
        is_kept = chr(code).isalnum() or 0x900 <= code <= 0x963 or 0x966 <= code <= 0xE7F
        return self.setdefault(code, code if is_kept else 32)


_WORD_CHARACTERS = _WordCharacters()


def words(text: str) -> list[str]:
    """Return the folded words of a text, without punctuation."""
    plain = text.encode(errors="replace").translate(_LETTERS_AND_DIGITS).decode()
    if plain.isascii():
        return plain.split()
    # Folding is slow, and most of such a text is often ASCII.
    chunks = [chunk if chunk.isascii() else fold(chunk).translate(_WORD_CHARACTERS) for chunk in plain.split()]
    return " ".join(chunks).split()


def split_humps(text: str) -> str:
    """Return the text with a space before each capital that follows a small letter: "Release Notes"."""
    return "".join(
        f" {c}" if c.isupper() and before.islower() else c for before, c in zip(" " + text, text, strict=False)
    )


def split_scripts(word: str) -> list[str]:
    """Split a word wherever it changes between a spaced and an unspaced script."""
    if word.isascii():
        return [word]
    cuts = [at for at in range(1, len(word)) if is_unspaced(word[at]) != is_unspaced(word[at - 1])]
    return [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True)]


def _pairs(run: str) -> list[str]:
    """Return the pairs of neighbouring characters that may be words."""
    pairs = [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    # A pair of hiragana is an inflection.
    return [
        pair for pair in pairs if _GRAMMAR_CHARACTERS.isdisjoint(pair) and not "ぁ" <= min(pair) <= max(pair) <= "ゟ"
    ]


@cache
def units(word: str) -> tuple[str, ...]:
    """Return the parts of a word that carry meaning, unstemmed."""
    found = []
    for run in split_scripts(word):
        if is_unspaced(run[0]):
            found += [pair for pair in _pairs(run) if pair not in STOP_WORDS]
        elif _is_telling(run):
            found.append(run)
    return tuple(found)


def _is_telling(word: str) -> bool:
    """Return True if the word can be a term: it is not a stop word, a number, one letter or very long."""
    return 1 < len(word) <= _LONGEST_WORD and not word.isdigit() and word not in STOP_WORDS


class _Terms(dict[bytes, str]):
    """The terms of each chunk of text, joined by spaces and computed on demand."""

    def __missing__(self, chunk: bytes) -> str:
        text = chunk.decode(errors="replace")
        if text.isascii():  # Then it is one word already.
            self[chunk] = stem(text) if _is_telling(text) else ""
        else:
            self[chunk] = " ".join([stem(unit) for word in words(text) for unit in units(word)])
        return self[chunk]


_terms_of = _Terms().__getitem__


def term_text(text: str) -> str:
    """Return the terms of a text in order, joined by single spaces."""
    chunks = text.encode(errors="replace").translate(_LETTERS_AND_DIGITS).split()  # A pattern is far slower.
    return " ".join(filter(None, map(_terms_of, chunks)))


def terms(text: str) -> list[str]:
    return term_text(text).split()


def written_forms(text: str) -> dict[str, str]:
    """Return each term with the form in which the text first wrote it, to show to people."""
    return {stem(unit): unit for word in reversed(dict.fromkeys(words(text))) for unit in units(word)}
