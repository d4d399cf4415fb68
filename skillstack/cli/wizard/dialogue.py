"""The wizard's screens in order: the routes, the offers, and one confirmation. Esc goes back by one screen."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from prompt_toolkit.input import create_input

from skillstack.changes.plan import Change, CopyChange, LinkChange, Plan
from skillstack.cli import output
from skillstack.cli.consent import Consent
from skillstack.cli.wizard.offers import Offer, offers, with_accepted
from skillstack.cli.wizard.screens import DIM, ENTER, ESCAPE, GREEN, RED, YELLOW, Line, ListScreen, Row, TextScreen
from skillstack.cli.wizard.steps import Wizard
from skillstack.hosts.base import Host
from skillstack.profile.model import Profile
from skillstack.workspace.workspace import Workspace

_OFFER_KEYS = {ENTER: "Enter go on", " ": "Space tick", "a": "a accept all", ESCAPE: "Esc back", "tab": "", "?": ""}
_DIFF_STYLES = {"+": GREEN, "-": RED, "@": DIM}


@dataclass
class Dialogue:
    """The questions that lead to a plan. `plan_for` returns a new plan that writes a profile."""

    workspace: Workspace
    host: Host
    wizard: Wizard
    plan_for: Callable[[Profile], Plan]
    consent: Consent
    accepted: dict[str, bool]  # The answer to each offer, by its key.

    def run(self) -> Plan | None:
        """Return the plan that the user confirmed, or None if they quit. Nothing is written."""
        # The terminal's second screen keeps earlier output in place. Raw mode stops the terminal from printing
        # the keys that are typed between two screens.
        with output.console().screen(hide_cursor=False), create_input().raw_mode():
            return self._ask()

    def _ask(self) -> Plan | None:
        while self.wizard.run():
            profile = self.wizard.draft.answers()
            plan = self.plan_for(profile)
            offered = offers(self.workspace, self.host, profile) if self.consent.apply else []
            if self.consent.yes:
                return self._with_offers(plan, profile, offered)[0]
            while not offered or self._ask_offers(offered):
                whole, purposes = self._with_offers(plan, profile, offered)
                if not whole.changes or self._confirm(whole, purposes):
                    return whole
                if not offered:
                    break
        return None

    def _ask_offers(self, offered: list[Offer]) -> bool:
        """Let the user tick offers. Return False if they go back."""
        rows = []
        for offer in offered:
            is_ticked = self.accepted.get(offer.key, offer.is_default)
            rows.append(Row(offer.title, heading=offer.title, details=offer.details, is_ticked=is_ticked))
        key = ""
        try:
            key = ListScreen("Set these up too?", rows, _OFFER_KEYS).ask()
        finally:  # The ticks are answers after Ctrl-C too.
            for offer, row in zip(offered, rows, strict=True):
                self.accepted[offer.key] = key == "a" or bool(row.is_ticked)
        return key != ESCAPE

    def _with_offers(self, plan: Plan, profile: Profile, offered: list[Offer]) -> tuple[Plan, dict[Path, str]]:
        """Return a copy of the plan with the accepted offers, and the purpose of each file that it changes."""
        whole, titles = with_accepted(plan, [offer for offer in offered if self.accepted.get(offer.key)])
        purposes = {change.path: "Keep focus in step with the profile" for change in plan.visible} | titles
        size = f"{output.count(len(profile.routes), 'route')}, {output.count(len(profile.skills), 'skill')}"
        purposes[profile.path] = f"Save the profile: {size}"
        return whole, purposes

    def _confirm(self, plan: Plan, purposes: dict[Path, str]) -> bool:
        """Say what will be written where. Return True if the user agrees, and False if they go back."""
        title, enter = "Write these changes?", "Enter write"
        if not self.consent.apply:
            title, enter = "A preview: --apply would write this", "Enter end"
        screen = TextScreen(
            title, self._summary(plan, purposes), {ENTER: enter, "d": "d full diff", ESCAPE: "Esc back"}
        )
        while (key := screen.ask()) == "d":
            TextScreen("The full diff", _diff(plan), {ENTER: "", "d": "", ESCAPE: "↑↓ scroll  Esc back"}).ask()
        return key == ENTER

    def _summary(self, plan: Plan, purposes: dict[Path, str]) -> list[Line]:
        lines: list[Line] = []
        root = self.workspace.project.root
        for purpose in dict.fromkeys(purposes[change.path] for change in plan.visible):
            lines.append((GREEN, purpose))
            places = [_place(change, root) for change in plan.visible if purposes[change.path] == purpose]
            lines += [("", output.tilde(f"  {place}")) for place in dict.fromkeys(places)]
        lines += [("", output.tilde(note)) for note in plan.notes]
        return lines + [(YELLOW, output.tilde(f"Warning: {warning}")) for warning in plan.warnings]


def _place(change: Change, root: Path) -> str:
    """Return what a change does, and where. All the copies or links in one skills folder get the same text."""
    action, path = change.action, change.path
    if isinstance(change, CopyChange) and change.inside:
        action, path = "copy into", change.inside.parent
    elif isinstance(change, LinkChange):
        action, path = f"{action} in", path.parent
    shown = path.relative_to(root) if path.is_relative_to(root) else path
    link = f", a link to {change.target}" if change.target else ""
    return f"{action} {shown}{link}"


def _diff(plan: Plan) -> list[Line]:
    lines: list[Line] = []
    for change in plan.visible:
        lines.append(("bold", output.tilde(f"{change.action.capitalize()} {change.path}")))
        lines += [(_DIFF_STYLES.get(line[:1], ""), line) for line in change.diff.split("\n")]
    return lines
