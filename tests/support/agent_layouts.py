"""Seeded layouts with each later agent's own extensions, packages, added folders, switches and variables."""

import json
import shutil

import real_hosts
from layouts import Layout
from machine import add_skill, read_json, write

from skillstack.files import commented_json


class AgentLayout(Layout):
    """The layout of the shared folders, and one agent's own sources on top. `variables` is its environment."""

    def __init__(self, machine, seed, host):
        super().__init__(machine, seed)
        self.host, self.home, self.variables = host, machine.home, {}
        self.rival = self._name()
        self.random.seed(f"{host} {seed}")
        if self.top == machine.project and self._maybe(0.3):
            shutil.rmtree(self.top / ".git")
        self._fill(self.home / ".agents/skills")
        getattr(self, f"_{host}")()

    def _fill(self, root):
        """Put a few skills into a folder, and return the plain ones. One may have a name that other folders have."""
        plain = [self._skill(root), self._skill(root)]
        for make in (self._odd, self._linked, self._inner, self._hidden, self._single_file):
            if self._maybe(0.4):
                make(root)
        if self.host != "opencode" and self._maybe():  # OpenCode's winner differs from run to run.
            add_skill(root, self.rival, self._name())
        return plain

    def _inner(self, root):
        self._skill(self._skill(root) / "parts")

    def _hidden(self, root):
        if root.parent.name in (".agents", ".claude") or self.host != "opencode":
            self._skill(root / ".drafts")

    def _single_file(self, root):
        folder, name = root / self.random.choice([".", "notes"]), self._name()
        write(folder / f"file-{name}.md", f"---\nname: {name}\ndescription: {name}\n---\n")
        write(folder / "README.md", "# Skills\n")

    def _some(self, values, chance=0.5):
        return [value for value in values if self._maybe(chance)]

    def _some_names(self, count=6):
        return self.random.sample(self.names, count)

    def _added(self, folder):
        """Return a new folder of skills below `folder`."""
        self._fill(added := folder / f"team{self.count}")
        return added

    def _manage(self, *arguments):
        real_hosts.manage(self.host, self.home, self.cwd, *map(str, arguments), variables=self.variables)

    def _extensions(self, own):
        """Make three extensions: one by the agent's installer, a copied one and a linked one. Return their names."""
        names = [self._name() for _ in range(3)]
        store = self.machine.folder / "store"
        folders = [store / names[0], own / "extensions" / names[1], store / names[2]]
        for name, folder in zip(names, folders, strict=True):
            manifest = {"name": name, "version": "1.0.0"}
            if name == names[0]:
                self._skill(folder / "skills")
            elif self.host == "qwen":
                manifest["skillStates"] = {self._fill(folder / "skills")[0].name: self._maybe()}
            else:
                self._fill(folder / "skills")
            write(folder / f"{self.host}-extension.json", manifest)
        link = {"type": "link", "source": str(folders[2])}
        write(own / "extensions" / names[2] / f".{self.host}-extension-install.json", link)
        self._skill(own / "extensions/no-manifest/skills")
        self._manage("extensions", "install", folders[0], "--consent")
        self._manage("extensions", "disable", self.random.choice(names), "--scope", self._scope())
        return names

    def _scope(self):
        return self.random.choice(["user", "workspace"])

    def _gemini(self):
        home = self.home
        if self._maybe():
            self.variables["GEMINI_CLI_HOME"] = str(home := self.home / "moved")
        for root in (home / ".gemini/skills", home / ".agents/skills", self.cwd / ".gemini/skills"):
            self._fill(root)
        names = self._extensions(home / ".gemini")
        switches = home / ".gemini/extensions/extension-enablement.json"
        rules = [f"{sign}{folder}/{end}" for sign in ("", "!") for folder in (self.top, self.cwd) for end in ("", "*")]
        write(switches, read_json(switches) | {names[1]: {"overrides": self.random.sample(rules, 2)}})
        all_off = self._maybe(0.25)
        write(home / ".gemini/settings.json", {"skills": {"disabled": self._some_names(), "enabled": not all_off}})
        write(self.cwd / ".gemini/settings.json", {"skills": {"disabled": self._some_names(), "enabled": True}})

    def _qwen(self):
        own = self.home / ".qwen"
        if self._maybe(0.3):
            self.variables["QWEN_HOME"] = str(own := self.home / "moved")
        self._fill(own / "skills")
        self._fill(self.cwd / ".qwen/skills")
        self._extensions(own)
        home = self.random.choice(["~", "$HOME", "${HOME}"])
        users = [f"{home}/{self._added(self.home).name}", self._added(self.cwd).name]
        for folder, added in ((own, users), (self.cwd / ".qwen", [self._added(self.cwd).name])):
            off = self._some_names(10)
            skills = {"directories": added, "disabled": self._some_names(), "defaultDisabled": off, "enabled": off[:4]}
            levels = self._some(["user", "project", "extension"], 0.1)
            write(folder / "settings.json", {"skills": skills | {"disabledLevels": levels}})
        self.variables["QWEN_CODE_SYSTEM_SETTINGS_PATH"] = str(self.home / "admin/settings.json")
        for name in self._some(["settings.json", "system-defaults.json"]):
            write(self.home / "admin" / name, {"skills": {"disabled": self._some_names()}})
        if self._maybe():
            asking = {"security": {"folderTrust": {"enabled": True}}}
            write(own / "settings.json", read_json(own / "settings.json") | asking)
            answers = ["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"]
            folders = self._some([self.top, self.cwd, self.cwd / "src"])
            write(own / "trustedFolders.json", {str(folder): self.random.choice(answers) for folder in folders})

    def _copilot(self):
        own, market = self.home / ".copilot", self.machine.folder / "store/shop"
        if self._maybe(0.3):
            self.variables["COPILOT_HOME"] = str(own := self.home / "moved")
        self._fill(self.home / ".github/skills")
        roots = [own / "skills", self.top / ".github/skills", self.machine.folder / ".github/skills"]
        for root in roots:
            self._fill(root)
        live, direct, copied = (self._name() for _ in range(3))
        for folder in (market / live, market / direct, own / "installed-plugins/far" / copied):
            self._skill(folder / "skills"), self._skill(folder / "other"), self._commands(folder / "commands")
            manifest = folder / self.random.choice([".", ".claude-plugin", ".github/plugin"]) / "plugin.json"
            write(manifest, {"name": folder.name} | ({"skills": ["./other"]} if self._maybe(0.3) else {}))
        self._fill(market / live / "skills")
        catalog = {"name": "shop", "owner": {"name": "t"}, "plugins": [{"name": live, "source": f"./{live}"}]}
        write(market / ".claude-plugin/marketplace.json", catalog)
        self._manage("plugin", "install", market / direct)
        config = json.loads(commented_json.plain((own / "config.json").read_text()))
        config["installedPlugins"][0]["enabled"] = self._maybe(0.7)
        entry = {"name": copied, "marketplace": "far", "installed_at": "2026-01-01T00:00:00Z", "enabled": self._maybe()}
        config["installedPlugins"].append(entry | {"cache_path": str(own / "installed-plugins/far" / copied)})
        write(own / "config.json", config | {"trustedFolders": self._some([str(self.top)], 0.8)})
        for name in self._some([".claude", ".github/copilot"], 0.8):
            for ending in self._some([".json", ".local.json"], 0.7):
                switches = {plugin: self._maybe() for plugin in self._some([f"{live}@shop", f"{copied}@far"])}
                added = {"skillDirectories": [self._added(self.top).name]} if self._maybe() else {}
                comment = "// Copilot CLI ignores a file with a comment.\n" if self._maybe(0.15) else ""
                write(self.top / name / f"settings{ending}", comment + json.dumps({"enabledPlugins": switches} | added))
        self.variables["COPILOT_SKILLS_DIRS"] = f"{self._added(self.home)},{self._added(self.home)}"
        settings = {
            "extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": str(market)}}},
            "enabledPlugins": {plugin: self._maybe(0.7) for plugin in (f"{live}@shop", f"{copied}@far")},
            "skillDirectories": [str(self._added(self.home)), self._added(self.cwd).name],
            "ignoredSkillsLocations": self._some([*map(str, roots), "~/.agents", str(self.top / ".claude")], 0.25),
            "disabledSkills": self._some_names(),
        }
        write(own / "settings.json", settings)

    def _opencode(self):
        own = self.home / ".config/opencode"
        for folder in (own, self.home / ".opencode", self.top / ".opencode"):
            self._fill(folder / self.random.choice(["skill", "skills"]))
        self._fill(self.home / ".claude/skills")
        for name in self._some(["CLAUDE_CODE", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS", "PROJECT_CONFIG"], 0.15):
            self.variables[f"OPENCODE_DISABLE_{name}"] = self.random.choice(["1", "true", "0"])
        paths = [own / "opencode.jsonc", self.top / "opencode.json", self.cwd / ".opencode/opencode.json"]
        if self._maybe():
            self.variables["OPENCODE_CONFIG_DIR"] = str(self.home / "more")
            self._fill(self.home / "more/skills")
            paths.append(self.home / "more/opencode.json")
        if self._maybe():
            self.variables["OPENCODE_CONFIG"] = str(self.home / "work.json")
            paths.append(self.home / "work.json")
        for path in paths:
            content = {"$schema": "https://opencode.ai/config.json", "permission": self._permission()}
            if self._maybe():
                home = self.random.choice(["~", "{env:HOME}"])
                users = [f"{home}/{self._added(self.home).name}"] if path.is_relative_to(self.home) else []
                content["skills"] = {"paths": [*users, f"./{self._added(self.cwd).name}"]}
            if self._maybe(0.3):
                key = self.random.choice(["agent", "mode"])
                content[key] = {self.random.choice(["build", "plan"]): {"permission": self._permission()}}
            write(path, content | ({"tools": {"skill": False}} if self._maybe(0.15) else {}))
        for folder in self._some([own, self.top / ".opencode"]):
            path = folder / self.random.choice(["agent", "agents"]) / "build.md"
            write(path, f"---\npermission: {json.dumps(self._permission())}\n---\nWork.\n")

    def _permission(self):
        patterns = self._some(["gen-1*", "gen-?", "gen-*2", *self._some_names()])
        rules = {"skill": {pattern: self.random.choice(["deny", "deny", "allow", "ask"]) for pattern in patterns}}
        return rules | ({"*": "allow"} if self._maybe(0.1) else {})

    def _pi(self):
        own = self.home / ".pi/agent"
        if self._maybe(0.8):
            write(own / "trust.json", {str(self.top): True})
        for folder, shared in ((own, self.home), (self.cwd / ".pi", self.cwd)):
            usual = [*self._fill(folder / "skills"), *self._fill(shared / ".agents/skills")]
            added = self._fill(shared / "team")
            entries = ["~/team" if folder == own else "../team", str(self._skill(shared / "one") / "SKILL.md")]
            for skill in [*usual, *added]:
                relative = f"skills/{skill.name}"
                forms = [[f"-{relative}/SKILL.md"], [f"-{skill}"], [f"!{skill.name}"], ["!gen-*3", f"+{relative}"]]
                entries += self.random.choice([*forms, [], []])
            entries += self._some([f"-skills/{self.rival}", "!**/group/**", "~/.claude/skills" * (folder == own)])
            for skill in self._some([self._skill(skill.parent) for skill in (usual[0], usual[2], added[0])]):
                rules = [f"/{skill.name}/", f"{skill.name}\n*5\n!gen-15", f"{skill.name}/*.md\nnotes/"]
                write(skill.parent / self.random.choice([".gitignore", ".ignore"]), self.random.choice(rules) + "\n")
            places = {
                "npm:@kit/NAME": "npm/node_modules/@kit/NAME",
                "git:github.com/a/NAME@v1": "git/github.com/a/NAME",
            }
            packages = [self._package(folder, *place) for place in places.items()]
            write(folder / "settings.json", {"skills": list(filter(None, entries)), "packages": packages})
        self._manage("install", self.home / self._package(self.home, "NAME", "NAME", has_filter=False))

    def _package(self, base, source, place, has_filter=True):
        name = self._name()
        folder = base / place.replace("NAME", name)
        one, _ = self._fill(folder / "skills")
        other, _ = self._skill(folder / "more/skills"), self._skill(folder / "more/skills")
        declared = [["./skills"], ["*/skills"], ["skills", "more", f"!{other.name}"], [f"skills/{one.name}/SKILL.md"]]
        manifest = self.random.choice([None, {"prompts": []}, *({"skills": skills} for skills in declared)])
        write(folder / "package.json", {"name": name, "version": "1.0.0"} | ({"pi": manifest} if manifest else {}))
        source = source.replace("NAME", name)
        filters = [{}, {"skills": []}, {"skills": [one.name, "gen-*1"]}, {"skills": [f"-skills/{one.name}/SKILL.md"]}]
        return {"source": source} | self.random.choice(filters) if has_filter and self._maybe() else source
