"""The skills of one host in one project: which are candidates for a hint, and why the others are not."""

from collections.abc import Callable
from functools import cached_property

from skillstack.hosts import base
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed, Issue, Record
from skillstack.language.tokens import fold
from skillstack.language.typos import plain_name, unknown
from skillstack.project import Project
from skillstack.workspace import disabled, safe_names
from skillstack.workspace.visibility_states import States

ROUTER_SKILLS = frozenset({"skillstack", "agent-skill-stack", "skill-router", "skillspec-router", "bm25-routing"})
# This test is true if the profile records another origin for the name than this skill's.
OriginTest = Callable[[str, Installed], bool]


class Inventory:
    """One host's skills in one project. `skills` has all of them, and `candidates` those that can be hinted."""

    def __init__(
        self,
        host: Host,
        records: list[Record],
        project: Project,
        states: States,
        own_states: States,
        is_other: OriginTest,
        vendored_plugins: dict[str, str],
    ) -> None:
        self.host = host
        self._project, self._is_other = project, is_other
        native = host.skills.load([record for record in records if record.root.origin != "extra"], project)
        added = [_added(record, own_states) for record in records if record.root.origin == "extra"]
        self.skills = [*native, *added]
        for skill in self.skills:
            if skill.loaded and (state := states.of(skill.record)):
                if skill.blocker and skill.blocker.code in ("disabled", "manual_only"):
                    skill.blocker, skill.by_path = None, True
                base.switch(skill, state, "the visibility manifest says so")
            skill.blocker = skill.blocker or self._unfit(skill)
        disabled.block(self.skills, disabled.in_force(host.name, project), host.switch)
        self._count_copies_once(vendored_plugins)
        self.candidates = [skill for skill in self.skills if not skill.blocker]

    def _unfit(self, skill: Installed) -> Issue | None:
        """Return why a skill must never be hinted even though the host can load it, or None."""
        record = skill.record
        if record.name in ROUTER_SKILLS or record.folder in ROUTER_SKILLS:
            return Issue("router_skill", "It is a skill router itself.", "Call it by name if you want it.")
        if record.platforms and self.host.name not in record.platforms:
            return Issue("other_platform", f"Its `platforms` leaves out {self.host.title}.", "Add it there.")
        if not safe_names.may_be_hinted(skill, self._project):
            message = "Its name or path is too long, or has spaces or symbols that are not safe in a hint."
            return Issue("unsafe_name", message, "Keep its name and its folders to a few words.")
        return None

    def _count_copies_once(self, vendored_plugins: dict[str, str]) -> None:
        """Block each skill that has the same name, file or content as an earlier one, or is its original."""
        first: dict[object, Installed] = {}
        self._stand_ins: dict[int, Installed] = {}
        seen_files: dict[str, Installed] = {}
        for skill in self.skills:
            record = skill.record
            if skill.loaded and seen_files.setdefault(record.real_path, skill) is not skill:
                skill.loaded = False
            keys: list[object] = [skill.name, record.real_path, (record.fingerprint, record.name)]
            # A plugin's skill has a longer name than its vendored copy, and their contents may have drifted apart.
            plugin = vendored_plugins.get(record.folder) if record.root.repository else record.plugin
            if plugin and plugin in vendored_plugins.values():
                keys.append(("original", plugin, record.name))
            rivals = [first[key] for key in keys if key in first]
            # A copy in an added root must not bring back what the host has switched off.
            rival = next((rival for rival in rivals if not rival.blocker or not skill.is_native), None)
            if rival and not skill.blocker:
                skill.blocker = Issue("copy", f"Hints name {rival.record.path} instead.", "Remove the spare copy.")
                self._stand_ins[id(skill)] = rival
            elif skill.loaded:
                first.update({key: skill for key in keys if key not in first or not skill.blocker})

    @cached_property
    def by_spelling(self) -> dict[str, Installed]:
        """Return the skill that each spelling refers to.

        A host's own name wins over another skill's alias, and a candidate wins over a skill that cannot be hinted.
        """
        ranked: dict[str, tuple[tuple[bool, bool, bool], Installed]] = {}
        for skill in self.skills:
            meant = self._stand_ins.get(id(skill), skill)
            for position, spelling in enumerate(map(fold, skill.spellings)):
                rank = (position > 0, bool(meant.blocker), not meant.loaded)
                if spelling not in ranked or rank < ranked[spelling][0]:
                    ranked[spelling] = rank, meant
        return {spelling: skill for spelling, (_, skill) in ranked.items()}

    @cached_property
    def _by_bare_name(self) -> dict[str, list[Installed]]:
        """Return the skills for each name without a plugin prefix. Blocked copies are left out."""
        found: dict[str, list[Installed]] = {}
        for skill in (skill for skill in self.skills if id(skill) not in self._stand_ins):
            for bare in {fold(skill.record.name), fold(skill.record.folder)}:
                found.setdefault(bare, []).append(skill)
        return found

    def find(self, name: str) -> Installed | None:
        """Return the skill that a name refers to, or None.

        `kit:x` also finds a plain `x`, and `x` also finds `kit:x`, unless several candidates match or the profile
        records another origin for the name.
        """
        wanted = plain_name(name)
        has_prefix = ":" in wanted
        exact = self.by_spelling.get(wanted)
        if exact and (has_prefix or not exact.record.plugin):
            return exact
        namesakes = self._by_bare_name.get(wanted.rpartition(":")[2], [])
        if not namesakes:
            return exact
        in_other_form = [skill for skill in namesakes if bool(skill.record.plugin) != has_prefix]
        matches = [skill for skill in in_other_form if not self._is_other(name, skill)]
        usable = [skill for skill in matches if not skill.blocker]
        if usable:
            return usable[0] if len(usable) == 1 else None
        return matches[0] if matches else None

    def by_name(self, name: str) -> Installed:
        """Return the skill that a name refers to. Raise an error if there is none."""
        if not (skill := self.find(name)):
            raise unknown("skill", name, [skill.name for skill in self.skills], "See `skillstack list`.")
        return skill

    def candidate(self, name: str) -> Installed | None:
        """Return the skill that a name refers to if it can be hinted, or None."""
        skill = self.find(name)
        return skill if skill and not skill.blocker else None

    def candidates_among(self, names: list[str]) -> list[Installed]:
        """Return the candidates that these names refer to, each once."""
        return list({id(skill): skill for skill in map(self.candidate, names) if skill}.values())


def _added(record: Record, own_states: States) -> Installed:
    """Return a skill from a root that the user added. Its author's manual-only setting applies on every host."""
    skill = Installed(record, record.name, by_path=True)
    if fault := record.issue(base.UNLOADABLE - {"wrong_file_name"}):
        base.refuse(skill, "dropped", fault.message, fault.fix)
    elif state := own_states.of(record):
        base.switch(skill, state, "`skillstack visibility` set it so")
    elif record.manual_in_frontmatter or record.manual_in_policy:
        base.switch(skill, "manual-only", "its author set it so")
    return skill
