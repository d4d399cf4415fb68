"""The wizard's first screen, which edits a profile in memory and writes nothing."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from skillstack.cli import output
from skillstack.cli.wizard.draft import Draft
from skillstack.cli.wizard.questions import ask_text
from skillstack.cli.wizard.screens import ENTER, ESCAPE, ListScreen, Row, SkillPicker
from skillstack.profile import templates
from skillstack.profile.model import Profile, Route
from skillstack.setup.profile.proposals import Adviser, Proposal
from skillstack.setup.profile.whole_profile import propose

_KEYS = {
    ENTER: "Enter accept",
    "right": "→ next skill",
    "/": "/ find",
    "a": "a add",
    "x": "x drop",
    "u": "u undo",
    "m": "m more",
    ESCAPE: "Esc quit",
    "left": "",
    "tab": "",
    "?": "",
}
_MENU_KEYS = {ENTER: "Enter pick", ESCAPE: "Esc back"}
_STEPS = {"right": 1, "tab": 1, "left": -1}


class Wizard:
    """A list of a profile's routes, which the user edits until they accept it."""

    def __init__(self, adviser: Adviser, profile: Profile) -> None:
        self.adviser = adviser
        self.inventory = adviser.inventory
        self.draft = Draft(profile)
        self._choices: dict[str, list[Route]] = {}  # The routes that the arrow keys go through, by intent.
        self._reasons: dict[tuple[str, str], str] = {}  # The key is an intent and a skill's name.
        self._was_accepted = False
        self._cursor = 0
        self._notice = ""
        if not profile.skills:
            self._add_suggestions()

    @property
    def has_answers(self) -> bool:
        """Return True if the user has edited or accepted the profile."""
        return self.draft.is_edited or self._was_accepted

    def run(self) -> bool:
        """Let the user edit. Return True if they accept the profile, and False if they quit."""
        while True:
            profile = self.draft.answers()
            routed = {name for route in profile.routes for name in route.skills}
            entries: list[Route | str] = [*profile.routes, *(name for name in profile.skills if name not in routed)]
            screen = ListScreen(self._title(profile), list(map(self._row, entries)), _KEYS, self._intro())
            screen.move(self._cursor)
            key = screen.ask()
            self._cursor, self._notice = screen.cursor, ""
            if key == ESCAPE:
                return False
            if key == ENTER and (entries or os.path.exists(profile.path)):
                self._was_accepted = True
                return True
            if key != "u":
                with self.draft.one_edit():
                    self._act(key, entries[screen.cursor] if entries else None)
            elif not self.draft.undo():
                self._notice = "There is nothing to undo."

    def _act(self, key: str, entry: Route | str | None) -> None:
        if key in ("a", ENTER):  # Enter gets here only if the list is empty.
            self._add_task()
        elif key == "m":
            self._offer_more(entry)
        elif key == "x" and entry:
            self._drop(entry)
        elif not isinstance(entry, Route):
            self._notice = "This has no route. Press a to add one."
        elif key == "/":
            self._find_skill(entry)
        else:
            self._take_runner_up(entry, _STEPS[key])

    def _title(self, profile: Profile) -> str:
        if self._notice:
            return self._notice
        if not profile.skills:
            return "No skill yet. Press a to add a task."
        return f"Which skills should {profile.name} try first?"

    def _intro(self) -> str:
        intro = f"{self.inventory.host.title} can use {output.count(len(self.inventory.candidates), 'skill')} here."
        if self.adviser.stack:
            intro += f" The project uses {output.some(list(self.adviser.stack), 3)}."
        return intro

    def _row(self, entry: Route | str) -> Row:
        if isinstance(entry, str):
            return Row("(no route)", entry, entry, self._description(entry))
        note = " + ".join(entry.skills)
        names = [route.primary for route in self._choices.get(entry.intent, [])]
        if entry.primary in names and len(names) > 1:
            note = f"{names.index(entry.primary) + 1}/{len(names)} {note}"  # A narrow screen cuts the end.
        reason = self._reasons.get((entry.intent, entry.primary))
        heading = f"{entry.primary}: {reason}" if reason else entry.primary
        return Row(entry.intent, note, heading, self._description(entry.primary))

    def _description(self, name: str) -> str:
        skill = self.inventory.candidate(name)
        return skill.record.description if skill else "Not usable here. `skillstack profile check` says why."

    def _set_route(self, route: Route) -> None:
        """Set a route, and move the pointer to it."""
        self.draft.set_route(route)
        self._cursor = [other.intent.casefold() for other in self.draft.profile.routes].index(route.intent.casefold())

    def _drop(self, entry: Route | str) -> None:
        if isinstance(entry, str):
            self.draft.profile.remove_skill(entry)
        else:
            self.draft.drop_route(entry)

    def _proposed_names(self, intent: str) -> list[str]:
        """Return the names of the skills that fit an intent, best first, and remember the reason for each."""
        proposals = self.adviser.for_goal(intent, self.draft.answers())
        for proposal in proposals:
            self._reasons.setdefault((intent, proposal.skill.name), proposal.reason)
        return [proposal.skill.name for proposal in proposals]

    def _take_runner_up(self, route: Route, step: int) -> None:
        """Give the route to the next skill that fits it. After the last one, the first comes back."""
        choices = self._choices.get(route.intent, [])
        if route not in choices:
            current = self.inventory.find(route.primary)
            choices = self._choices[route.intent] = [route]
            for name in self._proposed_names(route.intent):
                if not current or name != current.name:
                    helpers = {helper: words for helper, words in route.helpers.items() if helper != name}
                    choices.append(replace(route, primary=name, helpers=helpers))
        if len(choices) == 1:
            self._notice = "No other skill fits. Press / to find one."
        else:
            self._set_route(choices[(choices.index(route) + step) % len(choices)])

    def _skill_rows(self, first: list[str], ticked: list[str] | None = None) -> list[Row]:
        """Return a row for every skill. The named skills come first, then those that suit the project."""
        taken = {skill.name for skill in self.inventory.candidates_among(first)}
        others = sorted(self.inventory.candidates, key=lambda s: (not self.adviser.suits(s), s.name.casefold()))
        rows = []
        for name in dict.fromkeys([*first, *(skill.name for skill in others if skill.name not in taken)]):
            skill = self.inventory.candidate(name)
            summary = skill.record.summary if skill else "not usable here"
            rows.append(Row(name, summary, name, self._description(name), None if ticked is None else name in ticked))
        return rows

    def _picker_for(self, intent: str) -> SkillPicker:
        fitting = self._proposed_names(intent)
        title = f'Which skill is for "{intent}"?' if fitting else f'No skill clearly fits "{intent}". Pick one?'
        return SkillPicker(title, self._skill_rows([*fitting, *self.adviser.found_by_search(intent)]), ticks=False)

    def _find_skill(self, route: Route) -> None:
        if picked := self._picker_for(route.intent).choose():
            self._set_route(replace(route, primary=picked[0]))

    def _add_task(self) -> None:
        intent: str | None = ""
        while intent := ask_text('A task, such as "write release notes":', intent or ""):
            self.draft.open_task = intent
            picked = self._picker_for(intent).choose()
            self.draft.open_task = ""
            if picked:
                self._set_route(Route(intent, picked[0], self.adviser.handoffs(self.inventory.by_name(picked[0]))))
                return

    def _offer_more(self, entry: Route | str | None) -> None:
        actions: dict[str, Callable[[], None]] = {}
        if isinstance(entry, Route):
            actions["Reword this route"] = lambda: self._reword(entry)
            actions["Choose this route's helpers"] = lambda: self._choose_helpers(entry)
        actions["Tick or untick skills"] = self._choose_skills
        actions["Add what skillstack suggests"] = self._add_suggestions
        actions["Add a template's tasks"] = self._offer_templates
        strict = self.draft.profile.strict
        search = "Let hints name other skills too" if strict else "Hint no skill outside the profile"
        actions[search] = lambda: self.draft.profile.set_strict(not strict)
        menu = ListScreen("What else?", list(map(Row, actions)), _MENU_KEYS)
        if menu.ask() == ENTER:
            list(actions.values())[menu.cursor]()

    def _reword(self, route: Route) -> None:
        intent = ask_text("The request, in a few words:", route.intent)
        if not intent or intent == route.intent:
            return
        if not self.draft.profile.can_reword(route.intent, intent):
            self._notice = "Another route has those words already."
            return
        self.draft.reword(route.intent, intent)

    def _choose_helpers(self, route: Route) -> None:
        current = list(route.helpers)
        rows = [row for row in self._skill_rows(current, current) if row.name != route.primary]
        picker = SkillPicker(f"Which skills help {route.primary}?", rows, ticks=True)
        words = dict(route.helpers)

        def keep() -> None:
            helpers = {name: words.get(name, self.adviser.handoff(name)) for name in picker.ticked}
            self._set_route(replace(route, helpers=helpers))

        with _also_on_ctrl_c(keep):
            while picker.choose() is not None:
                if self._ask_handoffs(picker.ticked, words):
                    keep()
                    return

    def _ask_handoffs(self, names: list[str], words: dict[str, str]) -> bool:
        """Ask when each helper joins, and put the answers into `words`. Return False if the user goes back."""
        for name in names:
            answer = ask_text(f"{name} joins when the prompt says:", words.get(name) or self.adviser.handoff(name))
            if answer is None:
                return False
            words[name] = answer
        return True

    def _choose_skills(self) -> None:
        """Let the user tick skills. Ask for a new skill for each route that loses its own."""
        had = self.draft.answers().skills
        picker = SkillPicker("Which skills belong?", self._skill_rows(had, had), ticks=True)

        def keep() -> None:
            for name in set(had) - set(picker.ticked):
                self.draft.profile.remove_skill(name)
            for name in picker.ticked:
                if name not in had:
                    self.draft.add_skill(name)

        with _also_on_ctrl_c(keep):
            if picker.choose() is not None:
                self._ask_successors(set(had) - set(picker.ticked))
                keep()

    def _ask_successors(self, gone: set[str]) -> None:
        """Ask for a new skill for each route whose own is about to go."""
        for route in self.draft.profile.routes:
            if route.primary in gone:
                rows = [row for row in self._skill_rows(self._proposed_names(route.intent)) if row.name not in gone]
                picked = SkillPicker(f'Which skill takes "{route.intent}"? Esc drops it.', rows, ticks=False).choose()
                if picked:
                    self._set_route(replace(route, primary=picked[0]))

    def _take(self, proposals: list[Proposal]) -> None:
        for proposal in proposals:
            proposal.add_to(self.draft.profile)
            self._reasons[proposal.intent, proposal.skill.name] = proposal.reason

    def _add_suggestions(self) -> None:
        proposals = propose(self.adviser, self.draft.answers())
        self._take(proposals)
        if not proposals and self.draft.profile.skills:
            self._notice = "There is nothing more to suggest."

    def _offer_templates(self) -> None:
        bundled = {name: templates.load(name) for name in templates.bundled_names()}
        rows = [
            Row(name, template["description"], name, "; ".join(route["intent"] for route in template["routes"]))
            for name, template in bundled.items()
        ]
        menu = ListScreen("Which template?", rows, _MENU_KEYS | {"?": ""})
        if menu.ask() == ENTER:
            proposals, unmatched = self.adviser.for_template(bundled[rows[menu.cursor].name], self.draft.answers())
            self._take(proposals)
            if unmatched:
                self._notice = f"No installed skill fits: {'; '.join(unmatched)}."


@contextmanager
def _also_on_ctrl_c(keep: Callable[[], None]) -> Iterator[None]:
    """Call `keep` if Ctrl-C ends an edit halfway, so that the restoring command holds the answers so far."""
    try:
        yield
    except KeyboardInterrupt:
        keep()
        raise
