"""The reading of a text with the vocabulary."""

from __future__ import annotations

from skillstack.language.patterns import Cue, Scan, longest
from skillstack.language.sentences import sentences
from skillstack.language.wording import PAUSE, STOP, sentence_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.language.lookup import Lexicon

HEAD_WORDS, TAIL_WORDS = 220, 80  # People say what they want before or after their material.


class Reading:
    """A text's words, the cues in them, and the kinds and technologies that those cues show."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        words: list[str] = []
        self.question_words: list[str] = []
        for sentence in sentences(text):
            said = sentence_words(sentence)
            words += [*said, STOP]
            if sentence.endswith("?") and len(self.question_words) < HEAD_WORDS:
                self.question_words += said[:HEAD_WORDS]
        if len(words) > HEAD_WORDS + TAIL_WORDS:
            words[HEAD_WORDS:-TAIL_WORDS] = [STOP]
        self.words = words[:-1]
        scan = Scan(self.words, lexicon)
        self.cues, self.declined = scan.cues(), scan.declined
        # "Don't commit the logs, commit the rest" does not forbid a commit.
        self.forbidden = scan.forbidden.difference(cue.meaning for cue in self.cues if cue.form in ("asks", "reports"))
        self.technologies = {cue.meaning for cue in self.cues if cue.form == "technology"}

    def request_words(self, meaning: str) -> list[str]:
        """Return the words, if any, by which the text makes a request about skills, such as "opt_out"."""
        requests = longest([cue for cue in self.cues if cue.form == "request"])
        return [word for cue in requests if cue.meaning == meaning for word in self.words[cue.start : cue.end]]

    def naming_cues(self) -> list[Cue]:
        """Return the cues by which a label names kinds of work."""
        return longest([cue for cue in self.cues if cue.form in ("asks", "reports", "subject", "mention")])

    def named_kinds(self) -> tuple[list[str], list[str]]:
        """Return the kinds that a label, such as an intent or a search, names, and the label's other words.

        This uses rules and not a model, because committed profiles depend on how their intents are read.
        """
        used = {at for cue in self.cues if cue.form == "subject" for at in range(cue.start, cue.end)}
        cues = self.naming_cues()
        used.update(at for cue in cues for at in (cue.start, cue.end - 1))
        rest = [word for at, word in enumerate(self.words) if at not in used and word not in (STOP, PAUSE)]
        return list(dict.fromkeys(cue.meaning for cue in cues)), rest
