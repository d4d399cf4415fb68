"""The wizard's questions. They edit a profile in memory, and write nothing."""

import questionary
from questionary import Choice

from skillstack.cli import output
from skillstack.cli.consent import confirm
from skillstack.profile import templates
from skillstack.profile.model import Profile, Route
from skillstack.recall.cases import Case
from skillstack.suggest.proposals import Adviser, Proposal

_TICK = "(a word filters, Space ticks, Enter goes on)"
_PICK = "(a word filters, Enter picks)"
_PLAIN = questionary.Style([("selected", "noreverse fg:ansigreen"), ("pointer", "bold"), ("highlighted", "bold")])


def ask_text(question: str, default: str = "") -> str:
    return str(questionary.text(output.clean(question), default=output.clean(default)).unsafe_ask()).strip()


def _choice(title: str, value: object, checked: bool = False) -> Choice:
    return Choice(output.shortened(output.clean(title), output.console().width - 7), value, checked=checked)


def _pick(question: str, choices: list[Choice], *, filtered: bool = False) -> object:
    asked = questionary.select(
        question,
        choices,
        instruction=_PICK if filtered else " ",
        use_search_filter=filtered,
        use_jk_keys=False,
        style=_PLAIN,
        erase_when_done=True,
    )
    return asked.unsafe_ask()


def _tick(question: str, choices: list[Choice]) -> list[str]:
    asked = questionary.checkbox(
        question, choices, instruction=_TICK, use_search_filter=True, use_jk_keys=False, style=_PLAIN
    )
    return list(asked.unsafe_ask())


class Wizard:
    def __init__(self, adviser: Adviser, profile: Profile) -> None:
        self.adviser = adviser
        self.inventory = adviser.inventory
        self.profile = profile
        self.reasons = dict.fromkeys(profile.skills, "it is in the profile already")

    def run(self) -> None:
        self._introduce()
        self._ask_goals()
        if not self.profile.skills:
            self._offer_templates()
        self._choose_skills()
        self._review_routes()
        question = "When no profile skill fits, may hints name your other skills?"
        self.profile.set_strict(not confirm(question, default=not self.profile.strict))
        output.say()

    def _introduce(self) -> None:
        output.heading(f"A skill profile for {self.profile.name}")
        skills = output.count(len(self.inventory.candidates), "skill")
        output.say(f"{self.inventory.host.title} can use {skills} here. Nothing is written until you confirm.")
        if technologies := list(self.adviser.stack):
            output.say(f"The project uses {output.some(technologies, 8)}.")
        if self.profile.skills:
            output.say(f"Starting from the profile's skills: {output.some(self.profile.skills, 8)}.")
        output.say()

    def _ask_goals(self) -> None:
        output.say('Name one task at a time, such as "write release notes". An empty line goes on.', "dim")
        question = "What do you want to get done?"
        while goal := ask_text(question):
            if proposal := self.adviser.for_goal(goal, self.profile):
                proposal.add_to(self.profile)
                self._note(proposal)
            else:
                output.say("No skill clearly fits that. Try other words, or tick one in the next step.", indent=2)
            question = "Anything else?"

    def _note(self, proposal: Proposal) -> None:
        self.reasons[proposal.skill.name] = f'for "{proposal.intent}"'
        show_proposal(proposal)
        for name in proposal.handoffs:
            self.reasons.setdefault(name, f"it helps {proposal.skill.name}")

    def _offer_templates(self) -> None:
        loaded = {name: templates.load(name) for name in templates.bundled_names()}
        choices = [_choice(f"{name}: {template['description']}", name) for name, template in loaded.items()]
        name = _pick("Start from a template?", [_choice("No, I will tick skills myself", ""), *choices])
        if name:
            proposals, unmatched = self.adviser.for_template(loaded[str(name)], self.profile)
            for proposal in proposals:
                self._note(proposal)
            if unmatched:
                output.say(f"No installed skill fits: {'; '.join(unmatched)}.", indent=2)

    def _choose_skills(self) -> None:
        had, chosen = self.profile.skills, self._chosen()
        own = self.adviser.installed_in_project()
        proposed = [p for p in [*own, *self.adviser.for_project()] if p.skill.name not in chosen]
        # What the user asked for is the smallest set. The project's traits fill in only for no answer at all.
        is_new = not self.profile.path.exists()
        choices = {p.skill.name: (p.reason, is_new and (p in own or not had)) for p in proposed}
        for skill in sorted(self.inventory.candidates, key=lambda skill: skill.name.casefold()):
            if skill.name not in chosen:
                choices.setdefault(skill.name, (skill.record.summary, False))
        choices = {name: (self._reason(name), True) for name in had} | choices
        rows = [_choice(f"{name}: {reason}", name, checked) for name, (reason, checked) in choices.items()]
        ticked = _tick("Which skills belong?", rows)
        for name in set(had) - set(ticked):
            self.profile.remove_skill(name)
        for name in ticked:
            self.profile.add_skill(name)

    def _chosen(self) -> set[str]:
        """The profile's skills, by the host's names."""
        return {skill.name for skill in self.inventory.candidates_among(self.profile.skills)}

    def _reason(self, name: str) -> str:
        return self.reasons.get(name, "") if self.inventory.candidate(name) else "not usable on this machine"

    def _review_routes(self) -> None:
        while self.profile.skills:
            routes = self.profile.routes
            choices = [
                _choice("These routes are fine" if routes else "Go on without routes", "done"),
                *(_choice(f"Edit {describe_route(route)}", number) for number, route in enumerate(routes)),
                _choice("Add a route", "add"),
            ]
            answer = _pick("A route sends one kind of request to one skill first.", choices)
            if answer == "done":
                return
            self._edit_route(routes[answer] if isinstance(answer, int) else None)

    def _edit_route(self, route: Route | None) -> None:
        intent = ask_text("The request, in a few words (empty drops the route):", route.intent if route else "")
        if not intent:
            if route:
                self.profile.drop_route(route.intent)
            return
        others = {skill.name for skill in self.inventory.candidates} - self._chosen()
        names = list(dict.fromkeys([*([route.primary] if route else []), *self.profile.skills, *sorted(others)]))
        primary = str(_pick("Which skill does it?", [_choice(name, name) for name in names], filtered=True))
        skill = self.inventory.candidate(primary)
        current = route.helpers if route else self.adviser.handoffs(skill) if skill else {}
        rows = [_choice(name, name, name in current) for name in dict.fromkeys([*current, *names]) if name != primary]
        supporting = _tick("Which skills help it?", rows) if rows else []
        handoffs = {
            name: ask_text(f"{name} joins when the prompt says:", current.get(name) or self.adviser.handoff(name))
            for name in supporting
        }
        self.profile.set_route(Route(intent, primary, handoffs), replacing=route.intent if route else "")


def ask_paraphrases(profile: Profile) -> list[Case]:
    if profile.routes:
        output.say("Say each request in other words, as you would really type it. An empty line skips it.", "dim")
    asked = ((route, ask_text(f'Instead of "{route.intent}":')) for route in profile.routes)
    return [Case(prompt, "paraphrase", [route.primary]) for route, prompt in asked if prompt]


def show_proposal(proposal: Proposal) -> None:
    output.say(f"{proposal.skill.name}: {proposal.reason}.", "green", indent=2, hang=2)
    output.say(output.shortened(proposal.skill.record.summary, 140), "dim", indent=4)
    for name, handoff in proposal.handoffs.items():
        output.say(f'{name} helps, when a prompt says "{handoff}".', indent=4)


def describe_route(route: Route) -> str:
    return f'"{route.intent}" -> {" + ".join(route.skills)}'
