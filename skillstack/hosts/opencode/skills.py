"""Which skills OpenCode loads, and how it lists them."""

from pathlib import Path

from skillstack.changes import documents, undo
from skillstack.files import table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import FOCUS, Keys
from skillstack.hosts.opencode import config
from skillstack.hosts.opencode.config import Layer
from skillstack.hosts.shared.added_folders import AddedFolder, paths_in, with_home
from skillstack.hosts.shared.folder_skills import NEVER_LOADS, FolderSkills, owner_of
from skillstack.index.skill import Installed, Issue, Root
from skillstack.project import Project

SPEC = SPECS["opencode"]
# The variables that make OpenCode leave out the skills in a folder that it shares with other agents.
_LEFT_OUT_BY = {
    ".agents": ("OPENCODE_DISABLE_EXTERNAL_SKILLS",),
    ".claude": (
        "OPENCODE_DISABLE_EXTERNAL_SKILLS",
        "OPENCODE_DISABLE_CLAUDE_CODE",
        "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
    ),
}


def focus_file_of(project: Project) -> Path:
    """Return the config file in .opencode. Focus avoids the opencode.json in the project's root, which teams commit."""
    return project.root / ".opencode" / "opencode.json"


def _denied(layers: list[Layer], skills: list[Installed]) -> dict[str, str]:
    return config.denying(config.skill_rules(layers), {skill.name for skill in skills})


class OpenCodeSkills(FolderSkills):
    """OpenCode's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", "~/skill", ".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills")
    project_skill_folders = (".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills")
    added_layout = "nested"
    drops = NEVER_LOADS | {
        "no_frontmatter", "late_frontmatter", "missing_name", "missing_description", "invalid_yaml", "duplicate_key"
    }  # fmt: skip
    finds_inner_skills = True
    finds_hidden_folders = True
    searches_further_in = (".agents", ".claude")
    obeys_manual_only = False
    fixed_chars = 600

    def added_folders(self, project: Project | None) -> list[AddedFolder]:
        names = ("skills", "skill")
        found = [AddedFolder(str(top / name), "OPENCODE_CONFIG_DIR") for top in config.added_folder() for name in names]
        for layer in reversed(config.layers(project)):  # A later list replaces an earlier one.
            if (paths := table(layer.content, "skills").get("paths")) is not None:
                # A variable may hold a secret, which a repository must not get into our paths.
                expanded = paths_in(paths) if layer.from_project else map(config.with_variables, paths_in(paths))
                is_passing = layer.source in SPEC.switch_variables
                for path in map(with_home, paths_in(list(expanded))):
                    found.append(
                        AddedFolder(path, layer.source, from_project=layer.from_project, is_passing=is_passing)
                    )
                break
        return found

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        paths = [*config.all_files(project), *(config.agent_files(project) if project else ())]
        found = {path: [] if path.suffix in ("", ".md") else config.DECIDING_KEYS for path in paths}
        if project:
            found[undo.record_path(focus_file_of(project), FOCUS)] = []
        return found

    def skipped_roots(self, project: Project, roots: list[Root]) -> dict[Root, Issue]:
        named = {folder.path_in(project) for folder in self.added_folders(project)}
        found = {}
        for root in roots:
            if root.path in named and root.layout != "unreached":
                continue
            variables = _LEFT_OUT_BY.get(owner_of(root), ("OPENCODE_DISABLE_PROJECT_CONFIG",) if root.project else ())
            if root.origin == "configured":
                message = "This project's `skills.paths` replaces yours, so OpenCode does not read its folder here."
                found[root] = Issue("skills_off", message, "Add the folder to the project's list.")
            elif variable := next(filter(config.is_set, variables), None):
                message = f"{variable} is set, so OpenCode does not read {root.path}."
                found[root] = Issue("skills_off", message, "Unset that variable.")
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, str]:
        layers, path = config.layers(project), focus_file_of(project)
        if record := undo.load(path, FOCUS):  # The rules that focus added are not the user's.
            before = Layer(str(path), documents.parsed(record.before, path), from_project=True)
            layers = [before if layer.source == before.source else layer for layer in layers]
        denied = _denied(layers, skills)
        return {skill.record.path: denied[skill.name] for skill in skills if skill.name in denied}

    def denied_in_modes(self, project: Project, names: set[str]) -> dict[str, set[str]]:
        return config.denied_by_agents(project, names)

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = focus_file_of(project)
        denied = _denied(config.layers(project), skills) if undo.load(path, FOCUS) else {}
        return {name for name, source in denied.items() if source == str(path)}
