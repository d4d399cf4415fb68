"""Read agent files: which skills an agent owns, their order, and the phrases that call for them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.files import untrusted
from skillstack.index.skill import Issue
from skillstack.index.skill_text import skill_references


@dataclass
class Subagent:
    """An agent file's name and description, and the skills that it uses."""

    name: str
    path: str
    description: str = ""
    uses: dict[str, list[str]] = field(default_factory=dict)  # For each skill, the groups that it is listed under.
    steps: list[tuple[str, str]] = field(default_factory=list)  # The first skill comes before the second.
    triggers: dict[str, list[str]] = field(default_factory=dict)
    issues: list[Issue] = field(default_factory=list)
    preloads: list[str] = field(default_factory=list)  # The skills that its frontmatter names.

    @property
    def skills(self) -> list[str]:
        """Return the names of all skills that the file uses."""
        return [*self.preloads, *self.uses, *self.triggers, *(name for step in self.steps for name in step)]


def in_folder(folder: Path, repository: str) -> list[Subagent]:
    """Read the agent files in a folder, and those up to two levels below it. A deeper search could loop on links."""
    found = [read_subagent(path, repository) for path in files.matching(folder, "*.md")]
    for path in [*files.matching(folder, "*/*.md"), *files.matching(folder, "*/*/*.md")]:
        subagent = read_subagent(path, repository)
        if subagent.description or subagent.preloads:  # A subfolder may also hold a README.
            found.append(subagent)
    return found


def read_subagent(path: Path, repository: str) -> Subagent:
    """Read an agent file. If it cannot be read, return an agent that has an issue and no skills."""
    from skillstack.index import frontmatter

    try:
        untrusted.require_readable(path, repository)
        markdown = frontmatter.split(files.read_bytes(path, limits.FILE_BYTES), path)
    except SkillstackError as error:
        return Subagent(path.stem, str(path), issues=[Issue(error.code, error.message, error.fix)])
    name, description = (frontmatter.text_of(markdown.fields.get(key)) for key in ("name", "description"))
    return Subagent(
        name or path.stem,
        str(path),
        description,
        _uses(_section(markdown.body, "Mandatory Skill Usage")),
        _steps(_section(markdown.body, "Workflow Decision Tree")),
        _triggers(_section(markdown.body, "Task Recognition Patterns")),
        markdown.issues,
        re.findall(r"[\w:.-]+", str(markdown.fields.get("skills") or "")),
    )


def _section(body: str, title: str) -> str:
    """Return the text under the level 2 heading that starts with `title`, or ""."""
    found = re.search(rf"(?ims)^## +{title}[^\n]*(.*?)(?=^## |\Z)", body)
    return found[1] if found else ""


def _uses(section: str) -> dict[str, list[str]]:
    """Return each skill in the section, with the level 3 headings that it appears under."""
    uses: dict[str, list[str]] = {}
    group = "General"
    for line in section.split("\n"):
        if line.startswith("### "):
            group = line[4:].strip()
        for skill in skill_references(line):
            if group not in uses.setdefault(skill, []):
                uses[skill].append(group)
    return uses


def _steps(section: str) -> list[tuple[str, str]]:
    """Return the pairs of skills that follow each other in the tree drawn in the section's first code block."""
    block = re.search(r"(?s)```[^\n]*+(.*?)(?:```|\Z)", section)
    if not block:
        return []
    steps = []
    above: dict[int, str] = {}  # The last skill of each open branch, by its column.
    for line in block[1].split("\n"):
        branch = re.search("[├└]", line)
        skills = skill_references(line)
        if not branch and not skills:
            continue
        depth = branch.start() if branch else len(line) - len(line.lstrip(" │"))
        above = {column: skill for column, skill in above.items() if column < depth}
        previous = above[max(above)] if above else None
        for skill in skills:
            if previous and previous != skill:
                steps.append((previous, skill))
            previous = above[depth] = skill
    return steps


def _triggers(section: str) -> dict[str, list[str]]:
    """Return each skill's trigger phrases, from lines such as `"phrase" → /skill`."""
    triggers: dict[str, list[str]] = {}
    for line in section.replace("->", "→").split("\n"):
        phrases, _, targets = line.partition("→")
        if skills := skill_references(targets):
            triggers.setdefault(skills[0], []).extend(re.findall(r'["“]([^"“”]+)["”]', phrases))
    return triggers
