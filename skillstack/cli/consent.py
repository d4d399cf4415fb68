"""The one way to change a user's file: show the plan, and write it only if the user agrees."""

import sys
from collections import Counter
from dataclasses import dataclass

import typer

from skillstack.changes.plan import CopyChange, Plan
from skillstack.cli import output
from skillstack.errors import SkillstackError
from skillstack.files import Json

DIFF_LINES = 120
SHORT_DIFF = 40  # This is for a change that repeats a similar line for hundreds of skills.


def has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, default: bool = False) -> bool:
    import questionary

    return bool(questionary.confirm(output.clean(question), default=default, auto_enter=False).unsafe_ask())


@dataclass
class Consent:
    """The flags that say whether a command may write, and whether it must ask first."""

    apply: bool
    yes: bool = False
    dry_run: bool = False
    as_json: bool = False
    diff_lines: int = DIFF_LINES

    def __post_init__(self) -> None:
        if self.apply and self.dry_run:
            raise typer.BadParameter("--dry-run and --apply contradict each other.")

    @property
    def may_ask(self) -> bool:
        return not self.yes and not self.as_json and has_terminal()

    def settle(self, plan: Plan, question: str = "Apply these changes?") -> Json:
        """Show the plan, apply it if the user agrees, and return the result as JSON data.

        The result's status is `unchanged`, `preview`, `declined` or `applied`.
        """
        if not self.as_json:
            self._show(plan)
        return self.carry_out(plan, self._decide(plan, question))

    def carry_out(self, plan: Plan, status: str) -> Json:
        """Apply the plan if the status is `applied`, say what happened, and return the result as JSON data."""
        backups = plan.apply() if status == "applied" else []
        if not self.as_json:
            _show_outcome(status, plan)
            if backups:
                output.say(f"Backup: {backups[0].parent}", "dim")
        return {
            "status": status,
            "changes": [
                {"path": str(c.path), "action": c.action, "diff": c.diff, "target": str(c.target) if c.target else None}
                for c in plan.visible
            ],
            "notes": plan.notes,
            "warnings": plan.warnings,
            "backups": list(map(str, backups)),
        }

    def finish(self, plan: Plan) -> None:
        """Settle the plan and print the result, for a command that has nothing else to report."""
        result = self.settle(plan)
        if self.as_json:
            output.print_json(result)

    def _decide(self, plan: Plan, question: str) -> str:
        """Return the result's status. Ask the user if the flags do not decide it."""
        if not plan.changes:
            return "unchanged"
        if not self.apply:
            return "preview"
        if not self.yes and not self.may_ask:
            message = "Nothing was written, as there is no terminal to ask in."
            raise SkillstackError("needs_confirmation", message, "Add --yes once the preview is agreed.")
        return "applied" if self.yes or confirm(question) else "declined"

    def _show(self, plan: Plan) -> None:
        new_files = Counter(c.inside for c in plan.visible if isinstance(c, CopyChange) and c.before is None)
        for folder, number in new_files.items():
            output.heading(f"Create {output.count(number, 'file')} in {folder}")
        for change in plan.visible:
            if isinstance(change, CopyChange) and change.before is None:
                continue
            title = f"{change.action.capitalize()} {change.path}"
            if change.target:
                title += f", a link to {change.target}"
            output.heading(title)
            if diff := change.diff:
                output.diff(diff, self.diff_lines)
            output.say()
        for note in plan.notes:
            output.say(note)
        for warning in plan.warnings:
            output.warn(warning)


def _show_outcome(status: str, plan: Plan) -> None:
    if status == "applied":
        output.say(f"Done: {output.count(len(plan.visible), 'file')} changed." if plan.visible else "Done.", "green")
    elif status == "preview":
        output.say("This was a preview. Add --apply to write it.", "bold")
    else:
        output.say("Nothing was written." if status == "declined" else "Nothing to change.")
