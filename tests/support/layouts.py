"""Seeded layouts of skills, links, plugins and settings, to compare our list with a real host's."""

import json
import random

from machine import write

ODD_FILES = {
    "bom": "\ufeff---\nname: NAME\ndescription: NAME\n---\n",
    "crlf": "---\r\nname: NAME\r\ndescription: NAME\r\n---\r\n",
    "colon": "---\nname: NAME\ndescription: NAME: trim, fade\n---\n",
    "nameless": "---\ndescription: NAME\n---\n",
    "renamed": "---\nname: other-NAME\ndescription: NAME\n---\n",
    "undescribed": "---\nname: NAME\n---\nBody\n",
    "bare": "Just NAME\n",
    "late": "\n---\nname: NAME\ndescription: NAME\n---\n",
    "twice": "---\nname: NAME\ndescription: One\ndescription: Two\n---\n",
    "manual": "---\nname: NAME\ndescription: NAME\ndisable-model-invocation: true\n---\n",
    "group/nested": "---\nname: NAME\ndescription: NAME\n---\n",
}
_PLAIN = "---\nname: NAME\ndescription: NAME\n---\n"
_MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin", ".cursor-plugin")


class Layout:
    """Everything that it makes is named `gen-...`, which tells it from a host's built-in skills."""

    def __init__(self, machine, seed):
        self.machine, self.random, self.count = machine, random.Random(seed), 0
        self.names, self.offers, self.installed = [], [], {}
        self.cwd = self._project()
        bases = dict.fromkeys([machine.home, machine.project, self.top, self.cwd, machine.folder])
        for root in (base / name / "skills" for base in bases for name in (".agents", ".codex", ".claude")):
            for _ in range(self.random.choice([0, 2, 4])):
                self.random.choice([self._skill, self._odd, self._linked, self._linked_pack, self._plugin_folder])(root)
        for base in self.random.sample(list(bases), 2):
            self._commands(base / ".claude/commands")
        for _ in range(5):
            self._plugin()
        self._settings()

    def _maybe(self, chance=0.5):
        return self.random.random() < chance

    def _name(self):
        self.count += 1
        return f"gen-{self.count}"

    def _project(self):
        machine = self.machine
        self.top = machine.project
        if self._maybe(0.3):
            machine.git("commit", "--allow-empty", "-m", "start")
            machine.git("worktree", "add", top := machine.folder / "tree")
            self.top = top
        if self._maybe(0.3):
            self._manifest(self.top)
        cwd = self.top / self.random.choice([".", "apps/web"])
        cwd.mkdir(parents=True, exist_ok=True)
        return cwd

    def _manifest(self, folder, **more):
        return write(folder / self.random.choice(_MANIFEST_FOLDERS) / "plugin.json", {"name": self._name()} | more)

    def _skill(self, root, text=_PLAIN):
        self.names.append(name := self._name())
        return write(root / name / "SKILL.md", text.replace("NAME", name)).parent

    def _odd(self, root):
        kind, text = self.random.choice(list(ODD_FILES.items()))
        self._skill(root / kind.rpartition("/")[0], text)

    def _linked(self, root):
        source = self.machine.folder / "store" / self._name()
        if self._maybe():
            self._manifest(source)
        skill = self._skill(source / "skills")
        root.mkdir(parents=True, exist_ok=True)
        (root / skill.name).symlink_to(skill)

    def _linked_pack(self, root):
        source = self.machine.folder / "store" / self._name()
        self._manifest(source)
        self._skill(source / "skills")
        root.mkdir(parents=True, exist_ok=True)
        (root / source.name).symlink_to(self.random.choice([source, source / "skills"]))

    def _plugin_folder(self, root):
        folder = self._skill(root) if self._maybe() else root / self._name()
        self._manifest(folder)
        self._skill(folder / "skills")
        self._commands(folder / "commands")

    def _commands(self, folder):
        return write(folder / f"{(name := self._name())}.md", f"---\ndescription: {name}\n---\nDo it.\n")

    def _plugin(self):
        name, state = self._name(), self.random.getstate()
        for home in (self.machine.codex, self.machine.claude):
            count = self.count
            self.random.setstate(state)
            folder = home / "plugins/cache/market" / name / "1.10.0"
            self._skill(folder.with_name("1.9.0") / "skills")
            entry = self._plugin_files(folder, name)
            self.count = count if home == self.machine.codex else self.count
        self.offers.append(entry)
        self.installed[f"{name}@market"] = [{"scope": "user", "version": "1.10.0", "installPath": str(folder)}]

    def _plugin_files(self, folder, name):
        entry = {"name": name, "source": self.random.choice(["./", f"./{name}"])}
        if self._maybe(0.2):
            write(folder / "SKILL.md", _PLAIN.replace("NAME", self._name()))
            return entry
        one, _, other = (self._skill(folder / part) for part in ("skills", "skills", "other"))
        skills = [[f"./skills/{one.name}"], ["./other/"], [f"./other/{other.name}"]]
        self._commands(folder / "commands")
        commands = [["./more"], [f"./more/{self._commands(folder / 'more').name}"]]
        self._skill(folder / ".codex-plugin/migrated-command-skills")

        def declared():
            choices = {"skills": skills, "commands": commands}
            return {key: self.random.choice(values) for key, values in choices.items() if self._maybe(0.4)}

        if self._maybe(0.7):
            write(folder / ".claude-plugin/plugin.json", {"name": name} | declared())
        return entry | declared() | ({"strict": False} if self._maybe(0.3) else {})

    def _settings(self):
        machine = self.machine
        enabled = {plugin: self._maybe(0.8) for plugin in self.installed}
        some = self.random.sample(self.names, 4)
        market = machine.claude / "plugins/marketplaces/market"
        write(
            market / ".claude-plugin/marketplace.json",
            {"name": "market", "owner": {"name": "t"}, "plugins": self.offers},
        )
        known = {"source": {"source": "github", "repo": "test/market"}, "installLocation": str(market)}
        known["lastUpdated"] = "2026-01-01T00:00:00Z"
        write(machine.claude / "plugins/known_marketplaces.json", {"market": known})
        write(machine.claude / "plugins/installed_plugins.json", {"version": 2, "plugins": self.installed})
        states = {name: self.random.choice(["off", "user-invocable-only", "name-only"]) for name in some}
        write(machine.claude / "settings.json", {"enabledPlugins": enabled, "skillOverrides": states})
        lines = [f'[plugins."{plugin}"]\nenabled = {json.dumps(is_on)}' for plugin, is_on in enabled.items()]
        lines += [f'[[skills.config]]\nname = "{name}"\nenabled = false' for name in some]
        write(machine.codex / "config.toml", "\n".join(lines) + "\n")
