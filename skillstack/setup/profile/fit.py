"""How well a skill fits one project and its user, apart from the work that the skill is for."""

from collections.abc import Collection

from skillstack.index.skill import Installed
from skillstack.index.technologies.detection import Stack
from skillstack.index.technologies.products import PRODUCTS, SERVER
from skillstack.language import kinds
from skillstack.language.tokens import fold, words
from skillstack.setup.profile.written_language import ENGLISH, language_of, users_language

# These are subtracted from the probability that a skill is for a kind of work.
OTHER_LANGUAGE = 0.4
ENGLISH_AS_OTHER_LANGUAGE = 0.1  # Most programmers can read English.
OTHER_PRODUCT = 0.4
OWN_PRODUCT = 0.1  # A skill that fixes Playwright tests is not for all debugging, even where Playwright is in use.

# These words in a name do not narrow a skill: "python-best-practices" is for all Python code.
_BROAD_WORDS = frozenset(
    "best practices practice patterns style idioms idiomatic conventions standards guidelines guide rules code coding "
    "development developer dev expert pro specialist senior modern effective core fundamentals essentials basics "
    "principles language skill".split()
)
# These words narrow a skill a little, to a part of a technology that nearly all work with it touches.
_DAILY_PARTS = frozenset(
    "advanced app application architecture clean components design frontend helper hooks management state system "
    "types".split()
)
_SERVER_WORDS = frozenset({"backend", "server", "express", "fastify"})
_NODE_WORDS = frozenset({"node", "nodejs"})
_OTHER_SPELLINGS = {
    "dotnet": ["csharp"],
    "dart": ["flutter"],
    "react": ["reactjs"],
    "nextjs": ["next-js", "next"],
    "vue": ["vuejs"],
    "svelte": ["sveltekit"],
    "tailwind": ["tailwindcss"],
    "spring": ["springboot"],
    "postgres": ["postgresql"],
    "kubernetes": ["k8s"],
}


class Fit:
    """A judge of skills for one project."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self._language = users_language()

    def suits(self, skill: Installed) -> bool:
        """Return True if the skill is in the project, or needs nothing that the main part of the project lacks."""
        if skill.record.root.project:
            return True
        if self.lacks_product(skill) or self._lacks_server(skill):
            return False
        if any(name not in self.stack.technologies for name in named_technologies(skill)):
            return False
        needs = _needs(skill)
        return not needs or any(name in self.stack.main for name in needs)

    def lacks_product(self, skill: Installed, asked_for: Collection[str] = ()) -> bool:
        """Return True if the skill's name holds a product that the project does not use and nobody asked for."""
        if skill.record.root.project:
            return False
        return bool(PRODUCTS.intersection(_name_words(skill)).difference(self.stack.products, asked_for))

    def product_drawback(self, skill: Installed) -> float:
        """Return how much less the skill is worth because it is mainly about one product."""
        first_sentence = skill.record.summary.partition(". ")[0]
        products = PRODUCTS.intersection(words(fold(first_sentence)))
        # A skill that lists several products is for the work, and not for one of them.
        if len(products) != 1:
            return 0.0
        return OWN_PRODUCT if products <= self.stack.products else OTHER_PRODUCT

    def language_drawback(self, skill: Installed) -> float:
        """Return how much less the skill is worth because it is not written in the user's language."""
        language = language_of(skill.record.summary)
        if language == self._language:
            return 0.0
        return ENGLISH_AS_OTHER_LANGUAGE if language == ENGLISH else OTHER_LANGUAGE

    def narrowing_words(self, skill: Installed, technology: str) -> list[str] | None:
        """Return the words by which a skill's name narrows a technology, or None if it is not about that."""
        name = _name_words(skill)
        own = _technology_words(technology)
        if technology == "javascript" and SERVER in self.stack.products and _NODE_WORDS.intersection(name):
            own = own | _NODE_WORDS | _SERVER_WORDS
        elif technology not in named_technologies(skill) and not _is_unnamed_guide(skill, technology):
            return None
        if kinds.technologies()[technology].is_service:
            own = own | self.stack.products  # Where Supabase hosts Postgres, its Postgres skill is not a narrow one.
        return [word for word in name if word not in own and word not in _BROAD_WORDS]

    def _lacks_server(self, skill: Installed) -> bool:
        """Return True if the skill is for a JavaScript server, and the project has none."""
        is_javascript = "javascript" in kinds.with_foundations(skill.record.technologies)
        is_for_servers = bool(_SERVER_WORDS.intersection(_name_words(skill)))
        return is_javascript and is_for_servers and SERVER not in self.stack.products


def named_technologies(skill: Installed) -> list[str]:
    """Return the technologies whose own name is in the name of the skill or of its folder.

    A tool's name, such as "npm", does not count.
    """
    name = "-".join(["", *_name_words(skill), "/", *_words_of(skill.record.folder), ""])
    found = []
    for key, technology in kinds.technologies().items():
        if f"-{technology.word.replace(' ', '-')}-" in name:
            found.append(key)
            continue
        # A short name such as "go" is also an ordinary word, so the skill's text must agree.
        is_believed = technology.is_service or key in skill.record.technologies
        if is_believed and any(f"-{spelling}-" in name for spelling in _spellings(key)):
            found.append(key)
    return found


def says_it_is_broad(skill: Installed) -> bool:
    """Return True if the skill's name has a word such as "patterns", which promises advice for daily work."""
    return not _BROAD_WORDS.isdisjoint(_name_words(skill))


def side_subjects(narrowing_words: list[str]) -> list[str]:
    """Return those of these words that limit a skill to one subject, such as "packaging"."""
    return [word for word in narrowing_words if word not in _DAILY_PARTS]


def _is_unnamed_guide(skill: Installed, technology: str) -> bool:
    """Return True for a skill such as "frontend-patterns", if its description names this technology first."""
    narrowing = [word for word in _name_words(skill) if word not in _BROAD_WORDS]
    return skill.record.technologies[:1] == [technology] and says_it_is_broad(skill) and not side_subjects(narrowing)


def _needs(skill: Installed) -> list[str]:
    """Return the technologies of which the skill needs one. "React Native" does not count as "React" too."""
    needs = skill.record.technologies
    return [name for name in needs if not any(other.startswith(f"{name}-") for other in needs)]


def _name_words(skill: Installed) -> list[str]:
    return _words_of(skill.record.name)


def _words_of(name: str) -> list[str]:
    return words(fold(name.replace("_", "-")))


def _spellings(technology: str) -> list[str]:
    """Return the usual ways to write a technology's name in a skill's name."""
    return [technology, *_OTHER_SPELLINGS.get(technology, ())]


def _technology_words(technology: str) -> set[str]:
    return set(words(" ".join([kinds.technologies()[technology].word, *_spellings(technology)])))
