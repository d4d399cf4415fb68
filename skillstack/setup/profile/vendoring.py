"""Copying a profile's skills into its repository, so that a clone has them on every host."""

import os
import re
from dataclasses import replace
from pathlib import Path

from skillstack import files, limits
from skillstack.changes import shell
from skillstack.changes.plan import Plan, require_inside
from skillstack.errors import SkillstackError
from skillstack.files import credentials
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index import contents
from skillstack.index.skill import Installed, Record, Root
from skillstack.profile.digests import Digests, Vendored, describe, printable
from skillstack.profile.model import Profile
from skillstack.project import Project
from skillstack.setup.profile import licences, pinning
from skillstack.setup.profile.pinning import Outcome
from skillstack.workspace import pins, safe_names
from skillstack.workspace.workspace import Workspace

SHARED_FOLDER = Path(".agents", "skills")
NO_ORIGIN = "No origin is known"  # This starts the note that vendoring makes needless.


def without_origin(workspace: Workspace, host: Host, profile: Profile) -> list[str]:
    """Return the profile's skills that a teammate cannot get: they have no origin, and are not in the project."""
    names = []
    for name in profile.skills:
        found = [] if profile.origin(name) else pinning.copies(workspace, profile, name, [host])
        if found and not pins.is_in_project(found[0], profile):
            names.append(name)
    return names


class Vendor:
    """The planner of copies and links for one profile. An original is looked for on `hosts` first.

    A copy that matches its pin is replaced only with `replace_pinned`: the skill on this machine may be an older or
    an unrelated one.
    """

    def __init__(
        self, plan: Plan, workspace: Workspace, profile: Profile, hosts: list[Host], replace_pinned: bool = False
    ) -> None:
        self.plan, self.workspace, self.profile, self.hosts = plan, workspace, profile, hosts
        self.replace_pinned = replace_pinned
        self.top = Path(os.path.realpath(profile.folder))
        require_inside(self.top / SHARED_FOLDER, self.top)
        self.shared = Path(os.path.realpath(self.top / SHARED_FOLDER))
        self._taken: dict[str, str] = {}  # The real path of the original for each folder that this run fills.
        self._unlicensed: list[str] = []

    def plan_skills(self, names: list[str]) -> list[Outcome]:
        """Plan to vendor these skills.

        The states are `new`, `changed`, `unchanged`, `edited`, `pinned`, `refused`, and `in_project` if there is no
        original.
        """
        outcomes = []
        for name in names:
            try:
                outcomes.append(self._plan_skill(name))
            except SkillstackError as error:
                outcomes.append(Outcome(name, "refused"))
                self.plan.warnings.append(f"{name} is not copied. {error.message} {error.fix}")
        if kept := [outcome.name for outcome in outcomes if outcome.state == "pinned"]:
            host = self.hosts[0].name if len(self.hosts) == 1 else None
            update = shell.ours("profile vendor", *kept, host=host, apply=True)
            accept = shell.ours("profile pin", *kept, apply=True)
            self.plan.warnings.append(f"To take what is on this machine and pin it, run `{update} && {accept}`.")
        if self._unlicensed:
            listed = ", ".join(self._unlicensed)
            self.plan.warnings.append(f"Found no licence for {listed}. Check that you may share what you commit.")
        self.profile.stage(self.plan)
        return outcomes

    def _plan_skill(self, name: str) -> Outcome:
        found = [copy for copy in pinning.copies(self.workspace, self.profile, name, self.hosts) if copy.fingerprint]
        if not found:
            raise pinning.not_installed()
        first = found[0]
        is_in_project = pins.is_in_project(first, self.profile)
        if first.root.has_single_files:
            if is_in_project:
                return Outcome(name, "in_project")
            raise SkillstackError("not_a_skill", "It is a command, with no folder of its own.", "Make it a skill.")
        original = self._original_of(name, first) if is_in_project else first
        if not original:
            self._plan_links(name, first.real_folder, first.folder)
            return Outcome(name, "in_project")
        folder = first.real_folder if is_in_project else self.shared / _folder_name(original)
        if is_in_project and not self.replace_pinned and self._would_break_pin(name, first, original):
            self.plan.warnings.append(f"{name} matches its pin and stays, though {original.real_folder} differs.")
            outcome = Outcome(name, "pinned", original)
        else:
            outcome = self._plan_copy(name, original, folder)
        self._plan_links(name, folder, folder.name)
        return outcome

    def _would_break_pin(self, name: str, copy: Record, original: Record) -> bool:
        """Return True if the copy matches its pin and the original does not."""
        pin = self.profile.pin(name)
        if not pin or pins.read(copy, self.profile)[1].whole != pin.whole:
            return False
        return pins.read(original, self.profile)[1].whole != pin.whole

    def _original_of(self, name: str, copy: Record) -> Record | None:
        """Return the installed skill that a copy in the project is updated from, or None."""
        if copy.real_folder.parent != self.shared:
            return None
        vendored, origin = self.profile.vendored.get(copy.real_folder.name), self.profile.origin(name)
        plugin = vendored.plugin if vendored else ""
        hosts = dict.fromkeys([*self.hosts, *HOSTS.values()])
        namesakes = [s for host in hosts for s in self.workspace.inventory(host).skills if s.record.name == copy.name]
        # A plugin's skill may also be installed without its plugin, but the plugin's own comes first.
        for skill in sorted(namesakes, key=lambda skill: skill.record.plugin != plugin):
            record = skill.record
            if not record.fingerprint or record.root.has_single_files or record.plugin not in ("", plugin):
                continue
            if pins.is_in_project(record, self.profile):
                continue
            own_origin = self.workspace.origin_of(skill)
            if not origin or not own_origin or origin.is_same_source(own_origin):
                return record
        return None

    def _plan_copy(self, name: str, original: Record, folder: Path) -> Outcome:
        """Plan to make `folder` equal to the original, unless someone has edited it."""
        if self._taken.setdefault(folder.name.casefold(), original.real_path) != original.real_path:
            raise SkillstackError("name_taken", f"Another of the profile's skills needs {folder}.", "Rename one.")
        source = contents.of_skill(original)
        _require_fit(source)
        borrowed = licences.from_pack(original, source)
        wanted_files = source.files | borrowed
        _require_no_link([folder, *(folder / file for file in wanted_files)])
        present_files = contents.of_folder(folder).files if os.path.lexists(folder) else {}
        _require_no_link([folder / file for file in present_files])
        earlier = self.profile.vendored.get(folder.name)
        if earlier and not borrowed and not licences.has_file(source):
            # Some installers drop the pack's licence, and the copy must keep it.
            borrowed = {file: present_files[file] for file in earlier.licences if file in present_files}
            wanted_files |= borrowed
        wanted, present = Digests.of(wanted_files), Digests.of(present_files)
        if edits := _edits(present, wanted, earlier.digests if earlier else None):
            self._explain_edits(name, folder, edits, earlier, wanted)
            return Outcome(name, "edited", original, edits)
        changes = wanted.changes_since(present)
        self._plan_files(folder, wanted_files, present_files, changes)
        plugin = original.plugin or (earlier.plugin if earlier else "")
        self.profile.set_vendored(folder.name, Vendored(wanted, plugin, list(borrowed)))
        if not changes:
            return Outcome(name, "unchanged", original, left_out=source.left_out)
        if not borrowed and not licences.has_file(source) and "license" not in original.frontmatter_keys:
            self._unlicensed.append(name)
        self._warn_of_faults(name, original, folder)
        return Outcome(name, "changed" if present_files else "new", original, changes, source.left_out)

    def _plan_files(
        self, folder: Path, wanted: dict[str, Path], present: dict[str, Path], changes: dict[str, str]
    ) -> None:
        """Plan to write the files that differ, to delete those that the original lacks, and to restore run bits."""
        for file in present:
            if changes.get(printable(file)) == "removed":
                self.plan.copy(folder / file, None, inside=folder)
        for file, path in wanted.items():
            if printable(file) in changes:
                data = files.read_bytes(path, limits.PINNED_BYTES)
                self.plan.copy(folder / file, data, runs=files.runs(path), inside=folder)
                if b"\0" not in data and credentials.has_known_key(data.decode(errors="replace")):
                    self.plan.warnings.append(f"{path} holds what looks like a key. Read it before you commit it.")
            elif file in present and files.runs(path) and not files.runs(present[file]):
                self.plan.copy(folder / file, files.read_bytes(present[file]), runs=True, inside=folder)

    def _explain_edits(
        self, name: str, folder: Path, edits: dict[str, str], earlier: Vendored | None, wanted: Digests
    ) -> None:
        """Say why a copy stays as it is, and what it misses."""
        again = f"To take the original, delete {folder} and run this again."
        if not earlier:
            self.plan.warnings.append(f"The project has its own {name}, which stays: {describe(edits)}. {again}")
            return
        edited = f"{name} was edited in the repository, and stays: {describe(edits)}."
        if missed := wanted.changes_since(earlier.digests):
            self.plan.warnings.append(f"{edited} Its original has changed too: {describe(missed)}. {again}")
        else:
            self.plan.notes.append(edited)

    def _warn_of_faults(self, name: str, original: Record, folder: Path) -> None:
        """Warn if the new copy would fail its pin, or would not work on some host."""
        pin = self.profile.pin(name)
        if pin and pin.whole != pins.read(original, self.profile)[1].whole:
            self.plan.warnings.append(f"{name} differs from its pin. {shell.run('profile pin', name, apply=True)}")
        root = Root(str(folder.parent), "project", project=str(self.top))
        issues = [issue for issue in original.issues if issue.code not in ("linked_file", "wrong_depth")]
        copy = replace(original, root=root, path=str(folder / "SKILL.md"), issues=issues)
        for host in HOSTS.values():
            if fault := host.skills.loading(copy, copy.name).blocker:
                self.plan.warnings.append(f"{name}: {fault.message} {fault.fix}")
        if not safe_names.may_be_hinted(Installed(copy, folder.name), self.workspace.project):
            self.plan.warnings.append(f"The name {folder.name} is too long for a project's skill to be hinted.")

    def _plan_links(self, name: str, folder: Path, link_name: str) -> None:
        """Plan relative links to a skill's folder for the hosts that do not read it where it is."""
        for host in HOSTS.values():
            links = [root / link_name for root in self._roots(host)]
            if any(link in self.plan.links or Path(os.path.realpath(link)) == folder for link in links):
                continue
            link = next((link for link in links if link.parent == self.top / SHARED_FOLDER), links[0])
            try:
                if os.path.lexists(link):
                    raise SkillstackError("name_taken", f"{link} is taken.", "Remove it, and run this again.")
                self.plan.link(link, os.path.relpath(folder, os.path.realpath(link.parent)), inside=self.top)
            except SkillstackError as error:
                self.plan.warnings.append(f"{name} is not linked for {host.title}. {error.message} {error.fix}")

    def _roots(self, host: Host) -> list[Path]:
        """Return the folders beside the profile's in which the host looks for skills."""
        roots = host.skills.project_roots(Project(self.top))
        paths = [Path(root.path) for root in roots if root.takes_skills]
        return [path for path in paths if path.parent.parent == self.top]


def _folder_name(original: Record) -> str:
    """Return the name of the folder for a skill's copy. A plugin's own folder is often named after its version."""
    is_at_root = os.path.dirname(original.path) == original.root.path
    name = original.name if is_at_root else original.folder
    if not re.fullmatch(r"\w[\w.:@+-]*", name):
        raise SkillstackError("unsafe_name", "Its folder's name has spaces or signs.", "Rename the folder.")
    return name


def _require_fit(source: contents.Contents) -> None:
    """Raise an error if a skill is too large for a repository, or has a file whose name cannot be shown."""
    if source.size > limits.VENDORED_BYTES or len(source.files) > limits.VENDORED_FILES:
        limit = f"{limits.VENDORED_BYTES // 10**6} MB and {limits.VENDORED_FILES:,} files"
        message = f"It has {source.size:,} bytes in {len(source.files):,} files; the limit is {limit}."
        raise SkillstackError("too_large", message, "Make it smaller, or let teammates install it.")
    for name in source.files:
        if not name.isprintable():
            raise SkillstackError("unsafe_name", f"The name {printable(name)} has a control character.", "Rename it.")


def _require_no_link(paths: list[Path]) -> None:
    """Raise an error if a link is on the way to one of these paths. A repository's link may lead anywhere."""
    for path in paths:
        if Path(os.path.realpath(path)) != path:
            message = f"{path} is reached through a link, and nothing is written through one."
            raise SkillstackError("link_in_copy", message, "Remove the link, and run this again.")


def _edits(present: Digests, wanted: Digests, earlier: Digests | None) -> dict[str, str]:
    """Return the changes in a copy that an update would undo.

    A file that already equals the original's is no edit, so a run that was stopped halfway can be repeated.
    """
    if not present.by_file:
        return {}
    differences = present.changes_since(wanted)
    if not earlier:
        return {file: change for file, change in differences.items() if change != "removed"}
    return {file: change for file, change in present.changes_since(earlier).items() if file in differences}
