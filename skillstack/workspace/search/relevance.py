"""The ranking of skills for a search, by their words and by the kinds of work that the search is about."""

from skillstack.language import kinds, tokens
from skillstack.language.prompt_kinds import FAILURE_KIND, ScoredKind
from skillstack.language.rarity import rarity
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.match import Match
from skillstack.routing.signals.ranking import Ranker
from skillstack.workspace.search.glossary import subjects_in
from skillstack.workspace.search.spelling import is_in_vocabulary
from skillstack.workspace.search_view import SearchView

SHORTLIST = 40  # This many skills beyond the limit are scored in full.
LIKELY_KIND = 0.0  # The log-odds from which the prompt model's best kind counts.
LIKELY_FAILURE = 1.5  # Debugging needs more, because the model reads almost any complaint as a bug.
KIND_SCORE = 2.0  # What a perfect fit for a kind adds, beyond what it adds in routing.
BODY_SHARE = 0.6  # A word that is only in the body covers this share of what it covers in the description.
PASSING_MENTION = 1.1  # The most that a word scores if a body says it only once or twice.
LEAST_COVERAGE = 0.45  # A skill that covers less of the search, and fits none of its kinds, is no result.


class Relevance:
    """How well each skill answers one search."""

    def __init__(self, view: SearchView, query: str) -> None:
        self._view = view
        self._needs = {term: self._need(term, word) for term, word in tokens.written_forms(query).items()}
        self._request = Request.of_label(query, view)
        self._stand_ins: dict[str, list[str]] = {}  # For a subject's term, the terms that the user typed for it.
        is_english = all(term.isascii() and need for term, need in self._needs.items())
        self._add_subjects(query)
        self._add_likely_kind(query)
        if not is_english:
            self._translate_kinds()
        # Terms have no punctuation, so "C++" is found by the name that the vocabulary has for it.
        self._add_words(" ".join(sorted(self._request.technologies.intersection(self._request.reading.words))))
        self._ranker = Ranker(view, self._request)

    def best(self, count: int) -> list[Match]:
        """Return up to `count` skills that answer the search, best first."""
        matches = self._ranker.ranking(self._ranker.whole, self._view.candidates, count + SHORTLIST)
        return sorted(filter(self._is_result, matches), key=self.score, reverse=True)[:count]

    def match(self, skill_id: int) -> Match | None:
        return self._ranker.match(self._ranker.whole, skill_id)

    def score(self, match: Match) -> float:
        """Return the score, in which several of the search's words count for more than one word said often."""
        score = match.base_score * (1 + self._coverage(match)) / 2 + match.bonus
        if match.kind:
            score += KIND_SCORE * match.fit(match.kind.name)
        return score

    def _is_result(self, match: Match) -> bool:
        """Return True if the skill is about the search, and does not just happen to have one of its words."""
        if match.kind or match.is_own_stack:
            return True
        if not match.described and max(match.terms.values(), default=0.0) <= PASSING_MENTION:
            return False
        return self._coverage(match) >= LEAST_COVERAGE

    def _coverage(self, match: Match) -> float:
        """Return the share of the search's words that the skill has, from 0 to 1."""
        covered = 0.0
        for term, need in self._needs.items():
            typed = self._stand_ins.get(term)
            if term in match.described or (typed and all(other in match.described for other in typed)):
                covered += need
            elif term in match.terms and not typed:  # A subject is what a skill is about, so the body is too little.
                covered += need * BODY_SHARE
        return covered / sum(self._needs.values()) if covered else 0.0

    def _need(self, term: str, word: str) -> float:
        """Return how much it matters that a skill has this word: its rarity, or 0 for another language's word."""
        holders = self._holders(term)
        if not holders and (not word.isascii() or is_in_vocabulary(word, self._view)):
            return 0.0
        return min(1.0, rarity(term, holders, self._view.size))

    def _holders(self, term: str) -> int:
        return max((len(ids) for _, ids, _ in self._view.postings(term)), default=0)

    def _add_subjects(self, query: str) -> None:
        """Add the glossary's subjects that the query names. A skill needs the subject, or the typed words."""
        for subject, said in subjects_in(query).items():
            typed = tokens.terms(said)
            self._needs |= dict.fromkeys(typed, 0.0)
            self._add_words(subject)
            for term in tokens.terms(subject):
                self._needs[term] = self._need(term, term)
                self._stand_ins[term] = typed

    def _add_likely_kind(self, query: str) -> None:
        """Add the kind of work that the prompt model reads in a symptom, such as "it takes forever"."""
        if any(need and not self._holders(term) for term, need in self._needs.items()):
            return  # The model knows only software work, and would read "fix my faucet" as debugging.
        scored = Request(query, self._view).scored_kinds
        if scored and scored[0].score >= (LIKELY_FAILURE if scored[0].name == FAILURE_KIND else LIKELY_KIND):
            names = [scored[0].name, *(kind.name for kind in self._request.kinds)]
            self._request.kinds = [ScoredKind(name) for name in dict.fromkeys(names)]

    def _translate_kinds(self) -> None:
        """Add the English name of each kind to a search in another language, since most skills are in English."""
        for kind in self._request.kinds:
            self._add_words(kinds.all_kinds()[kind.name].label)

    def _add_words(self, text: str) -> None:
        for term in tokens.terms(text):
            if term not in self._needs:
                self._request.clauses[0].terms.append(term)
                self._needs[term] = self._need(term, term)
