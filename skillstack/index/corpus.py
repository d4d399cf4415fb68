"""Authors' example prompts: `evals/scenarios.json` beside a skill, or the same shape in an overlay folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.locations import stamp

_SHAPE = 'Write it as {"skill": NAME, "positive": [...], "negative": [...]}.'


@dataclass(frozen=True)
class Corpus:
    """The prompts that a skill is for (`positive`) and is not for (`negative`)."""

    skill: str
    positive: list[str]
    negative: list[str]


def from_json(stored: files.Json, path: Path) -> Corpus:
    """Return the corpus in a JSON object. Raise an error if it has the wrong shape or too many prompts."""
    if not isinstance(stored.get("skill"), str):
        raise SkillstackError("invalid_corpus", f"{path}: `skill` must be a name.", _SHAPE)
    for key in ("positive", "negative"):
        prompts = stored.get(key)
        if not isinstance(prompts, list) or not all(isinstance(prompt, str) for prompt in prompts):
            raise SkillstackError("invalid_corpus", f"{path}: `{key}` must be a list of prompts.", _SHAPE)
        if len(prompts) > limits.CORPUS_EXAMPLES:
            message = f"{path}: `{key}` has over {limits.CORPUS_EXAMPLES} prompts."
            raise SkillstackError("invalid_corpus", message, "Keep the most varied ones.")
    return Corpus(stored["skill"], stored["positive"], stored["negative"])


def read(path: Path, names: list[str] | None = None) -> Corpus:
    """Read a corpus file. If `names` is given, raise an error unless the corpus is for one of them."""
    corpus = from_json(files.json_object(files.read_text(path, limits.FILE_BYTES), path), path)
    if names and corpus.skill.casefold() not in map(str.casefold, names):
        raise SkillstackError("invalid_corpus", f"{path} is for {corpus.skill!r}.", f"Set `skill` to {names[0]!r}.")
    return corpus


class Overlays:
    """Corpora that are kept outside their skills' folders, by skill name. The first root that has a name wins."""

    def __init__(self, roots: list[str]) -> None:
        self.problems: list[str] = []
        self.paths = list(roots)  # Every folder and file that was looked at.
        self._by_name: dict[str, Path] = {}
        for root in roots:
            for folder, subfolders, names in os.walk(root):
                is_deep = len(Path(folder).relative_to(root).parts) >= limits.FOLDER_DEPTH
                subfolders[:] = [] if is_deep else sorted(name for name in subfolders if name[0] != ".")
                self.paths.append(folder)
                for path in (Path(folder, name) for name in sorted(names) if name.lower().endswith(".json")):
                    self.paths.append(str(path))
                    try:
                        self._by_name.setdefault(read(path).skill.casefold(), path)
                    except SkillstackError as error:
                        self.problems.append(error.message)

    def path_for(self, names: list[str]) -> Path | None:
        """Return the corpus file for the first of these names that has one, or None."""
        for name in names:
            if path := self._by_name.get(name.casefold()):
                return path
        return None

    def stamp_for(self, names: list[str]) -> str:
        """Return a text that changes when the corpus for these names changes, or "" if there is none."""
        if not self._by_name:
            return ""
        path = self.path_for(names)
        return f"{path}:{stamp(str(path))}" if path else ""

    @property
    def stamp(self) -> str:
        """Return a text that changes when any overlay corpus changes."""
        return "|".join(self.stamp_for([name]) for name in self._by_name)
