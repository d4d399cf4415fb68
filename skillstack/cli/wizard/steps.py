"""The wizard's questions. They edit a profile in memory, and write nothing."""

from collections.abc import Callable
from dataclasses import replace

from skillstack.checks.recall.cases import Case
from skillstack.cli import output
from skillstack.cli.wizard.questions import Row, SkillPicker, ask_text, pick
from skillstack.profile import templates
from skillstack.profile.model import Profile, Route
from skillstack.setup.profile.proposals import Adviser, Proposal
from skillstack.setup.profile.whole_profile import propose

_ACCEPT = "Accept this profile"
_BACK = "Back"


class Wizard:
    """A menu that edits a profile until the user accepts it."""

    def __init__(self, adviser: Adviser, profile: Profile) -> None:
        self.adviser = adviser
        self.inventory = adviser.inventory
        self.profile = profile
        self.reasons: dict[str, str] = {}
        self.proposed_intents: set[str] = set()  # The user wrote every intent that is not in this set.

    def run(self) -> None:
        self._introduce()
        if not self.profile.skills:
            self._add_suggestions()
        while True:
            self._show()
            steps = self._steps()
            titles = list(steps)
            if self.profile.skills:
                titles.insert(0, _ACCEPT)
            answer = pick("What now?", titles)
            if answer == _ACCEPT:
                return
            steps[answer]()

    def _steps(self) -> dict[str, Callable[[], None]]:
        """Return the menu: each title with the function that it runs."""
        strict = self.profile.strict
        search = "Let hints name other skills too" if strict else "Hint no skill outside the profile"
        return {
            "Add a task in your own words": self._ask_goals,
            "Tick or untick skills": self._choose_skills,
            "Edit the routes": self._review_routes,
            "Add what skillstack suggests": self._add_suggestions,
            "Add a template's tasks": self._offer_templates,
            search: lambda: self.profile.set_strict(not strict),
        }

    def _introduce(self) -> None:
        output.heading(f"A skill profile for {self.profile.name}")
        skills = output.count(len(self.inventory.candidates), "skill")
        output.say(f"{self.inventory.host.title} can use {skills} here. Nothing is written until you confirm.")
        if self.adviser.stack:
            output.say(f"The project uses {output.some(list(self.adviser.stack), 8)}.")

    def _show(self) -> None:
        output.say()
        if self.profile.skills:
            output.table(["Skill", "Why"], ((name, self._reason(name)) for name in self.profile.skills))
            if intents := [route.intent for route in self.profile.routes]:
                output.say(f"Routes: {output.some(intents, 20)}.", "dim", hang=2)
        else:
            output.say("No skill is chosen yet.")
        output.say()

    def _reason(self, name: str) -> str:
        """Return why the skill is in the profile."""
        if not self.inventory.candidate(name):
            return "not usable here"
        own = [r.intent for r in self.profile.routes if r.primary == name and r.intent not in self.proposed_intents]
        if own:
            return "for " + ", ".join(f'"{task}"' for task in own)
        return self.reasons.get(name, "it is in the profile")

    def _take(self, proposal: Proposal) -> None:
        """Add the proposal to the profile, and remember the reason for each of its skills."""
        proposal.add_to(self.profile)
        self.reasons.setdefault(proposal.skill.name, proposal.reason)
        for name in proposal.handoffs:
            self.reasons.setdefault(name, f"it helps {proposal.skill.name}")

    def _add_suggestions(self) -> None:
        for proposal in propose(self.adviser, self.profile):
            self.proposed_intents.add(proposal.intent)
            self._take(proposal)

    def _ask_goals(self) -> None:
        output.say('Name one task at a time, such as "write release notes". An empty line goes back.', "dim")
        question = "What do you want to get done?"
        while goal := ask_text(question):
            self._find_skill(goal)
            question = "Anything else?"

    def _find_skill(self, goal: str, without: frozenset[str] = frozenset()) -> None:
        """Offer the three best skills for a goal, and add the one that the user chooses."""
        proposals = [p for p in self.adviser.for_goal(goal, self.profile) if p.skill.name not in without][:3]
        column = output.column_width([proposal.skill.name for proposal in proposals])
        titles = {f"{output.padded(p.skill.name, column)}  {p.skill.record.summary}": p for p in proposals}
        other, none = "Another skill", "None; drop the task"
        question = f'Which skill is for "{goal}"?' if titles else f'No skill clearly fits "{goal}".'
        answer = pick(question, [*titles, other, none])
        if answer == none:
            return
        if answer in titles:
            chosen = titles[answer]
        else:
            skill = self.inventory.by_name(self._pick_skill(goal))
            chosen = Proposal(skill, "you chose it", goal)
        self._take(chosen)
        output.say(f"{chosen.skill.name}: {chosen.reason}.", "green", indent=2, hang=2)

    def _rows(self, ticked: list[str], first: list[str]) -> list[Row]:
        """Return a row for every skill. The named skills come first, then those that suit the project."""
        own = dict.fromkeys([*first, *ticked])
        taken = {skill.name for skill in self.inventory.candidates_among(list(own))}
        rows = [Row(name, self._reason(name), name in ticked) for name in own]
        others = sorted(self.inventory.candidates, key=lambda s: (not self.adviser.suits(s), s.name.casefold()))
        return rows + [
            Row(s.name, s.record.summary, False, s.record.description) for s in others if s.name not in taken
        ]

    def _pick_skill(self, goal: str, first: str = "") -> str:
        usable = [name for name in [first, *self.profile.skills] if self.inventory.candidate(name)]
        return SkillPicker(f'Which skill is for "{goal}"?', self._rows([], usable), ticks=False).ask()[0]

    def _offer_templates(self) -> None:
        bundled = {name: templates.load(name) for name in templates.bundled_names()}
        titled = {f"{name}: {template['description']}": template for name, template in bundled.items()}
        answer = pick("Which template?", [*titled, _BACK])
        if template := titled.get(answer):
            proposals, unmatched = self.adviser.for_template(template, self.profile)
            for proposal in proposals:
                self.proposed_intents.add(proposal.intent)
                self._take(proposal)
            if unmatched:
                output.say(f"No installed skill fits: {'; '.join(unmatched)}.", indent=2)

    def _choose_skills(self) -> None:
        """Let the user tick skills. Ask for a new skill for each of the user's routes that loses its own."""
        had = self.profile.skills
        ticked = SkillPicker("Which skills belong?", self._rows(had, had), ticks=True).ask()
        gone = frozenset(had) - set(ticked)
        orphans = [r.intent for r in self.profile.routes if r.primary in gone and r.intent not in self.proposed_intents]
        for name in gone:
            self.profile.remove_skill(name)
        for name in ticked:
            self.profile.add_skill(name)
            if name not in had:
                self.reasons[name] = "you ticked it"
        for intent in orphans:
            self._find_skill(intent, without=gone)

    def _review_routes(self) -> None:
        add = "Add a route"
        while True:
            routes = {f'"{route.intent}" -> {" + ".join(route.skills)}': route for route in self.profile.routes}
            answer = pick("A route sends one kind of request to one skill first.", [_BACK, *routes, add])
            if answer == _BACK:
                return
            self._edit_route(routes.get(answer))

    def _edit_route(self, old: Route | None) -> None:
        """Ask for a route's request, skill and helpers. With no old route, add a new one."""
        intent = ask_text("The request, in a few words (empty drops the route):", old.intent if old else "")
        if not intent:
            if old:
                self.profile.drop_route(old.intent)
            return
        route = Route(intent, self._pick_skill(intent, old.primary if old else ""))
        current = old.helpers if old else self.adviser.handoffs(self.inventory.by_name(route.primary))
        rows = [row for row in self._rows(list(current), list(current)) if row.name != route.primary]
        helpers = {}
        if rows:
            for name in SkillPicker("Which skills help it, if any?", rows, ticks=True).ask():
                default = current.get(name) or self.adviser.handoff(name)
                helpers[name] = ask_text(f"{name} joins when the prompt says:", default)
        self.profile.set_route(replace(route, helpers=helpers), replacing=old.intent if old else "")


def ask_paraphrases(profile: Profile) -> list[Case]:
    """Ask for each route's request in other words, and return the answers as recall cases."""
    if profile.routes:
        output.say("Say each request in other words, as you would really type it. An empty line ends this.", "dim")
    found = []
    for route in profile.routes:
        prompt = ask_text(f'Instead of "{route.intent}":')
        if not prompt:
            break
        found.append(Case(prompt, "paraphrase", [route.primary]))
    return found
