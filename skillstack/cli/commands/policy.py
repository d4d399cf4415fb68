"""The `policy` commands, which list, edit, activate and explain routing rules."""

from typing import Annotated, Any, Literal

import typer

from skillstack import config
from skillstack.changes import shell
from skillstack.changes.plan import Plan
from skillstack.cli import options, output
from skillstack.cli.commands import profile_setup
from skillstack.cli.commands.route import show_route
from skillstack.cli.consent import Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.errors import SkillstackError
from skillstack.files import Json, schema, table
from skillstack.hosts.registry import named_or_installed
from skillstack.profile import confirmed, policy_edits
from skillstack.profile.policy import ACTIONS, CONDITIONS, Policy, Rule
from skillstack.workspace import guidance
from skillstack.workspace.explain.router import Router

app = typer.Typer()
commands = options.command_group(app, "policy", "Set rules that prefer, suppress or forbid skills.", "policy show")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The policy.")]
RuleId = Annotated[str, typer.Argument(metavar="RULE", help="The rule's id.")]
Which = Annotated[str | None, typer.Option("--policy", metavar="NAME", help="The policy, if not the active one.")]
InProfile = Annotated[bool, typer.Option("--in-profile", help="In this project's profile, not in a policy.")]
Mode = Literal["route", "soft-passthrough", "native-passthrough"]


@commands.command("list", epilog=options.example("policy list"))
def list_policies(as_json: AsJson = False) -> None:
    """List your policies."""
    settings = config.load_config()
    active = settings.get("active_policy")
    found = [
        {"name": name, "active": name == active, "mode": "route", "rules": [], "description": ""} | policy
        for name, policy in table(settings, "policies").items()
    ]
    if as_json:
        output.print_json({"active": active, "policies": found, "path": str(config.config_path())})
    elif found:
        rows = [(p["name"], "yes" if p["active"] else "", p["mode"], len(p["rules"]), p["description"]) for p in found]
        output.table(["Policy", "Active", "Mode", "Rules", "Description"], rows)
    else:
        output.say("No policy yet. `skillstack policy set NAME --apply` starts one.")


@commands.command(epilog=options.example("policy show work"))
def show(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The default is the active one.")] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show the rules of a policy and of this project's profile."""
    workspace = options.open_workspace(project)
    policy, profile = Policy.select(workspace.config, name), workspace.profile
    own = profile.rules if profile else []
    inventories = list(map(workspace.inventory, named_or_installed()))
    warnings = [w for rule in policy.rules + own for w in guidance.rule_warnings(rule, inventories)]
    if as_json:
        stored = profile.data.get("rules", []) if profile else []
        return output.print_json({"policy": policy.to_json(), "profile_rules": stored, "warnings": warnings})
    output.heading(f"Policy {policy.name} ({policy.mode})" if policy.name else "No policy is active.")
    _show_rules(policy.rules)
    if own:
        output.heading("This project's rules")
        _show_rules(own)
    for warning in warnings:
        output.warn(warning)


def _show_rules(rules: list[Rule]) -> None:
    for rule in rules:
        traits = f"{rule.mode}, priority {rule.priority}"
        if not rule.enabled:
            traits += ", off"
        output.say(f"{rule.id} ({traits}): {rule.summary}", indent=2, hang=2)


@commands.command("set", epilog=options.example("policy set work --strict --apply"))
def set_policy(
    name: Name,
    mode: Annotated[
        Mode | None, typer.Option("--mode", metavar="MODE", help="route, soft-passthrough or native-passthrough.")
    ] = None,
    strict: Annotated[
        bool | None, typer.Option("--strict/--no-strict", help="Refuse rules that raise warnings.", show_default=False)
    ] = None,
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What it is for.")] = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Create a policy, or change its settings."""
    consent, plan = Consent(apply, yes, dry_run, as_json), Plan()
    plan.notes += _note_if_inactive(config.load_config(), name)
    given = {"mode": mode, "strict": strict, "description": description}
    settings = {key: value for key, value in given.items() if value is not None}
    policy_edits.edit_config(plan, lambda document: policy_edits.policy_table(document, name).update(settings))
    consent.finish(plan)


@commands.command(epilog=options.example("policy remove work --apply"))
def remove(
    name: Name, apply: Apply = False, yes: Yes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Delete a policy."""
    consent, plan = Consent(apply, yes, dry_run, as_json), Plan()
    name = _policy_name(config.load_config(), name)

    def delete(document: Any) -> None:
        del document["policies"][name]
        if document.get("active_policy") == name:
            del document["active_policy"]

    policy_edits.edit_config(plan, delete)
    consent.finish(plan)


@commands.command(epilog=options.example("policy use work --apply"))
def use(name: Name, apply: Apply = False, yes: Yes = False, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Make a policy the active one."""
    consent, plan = Consent(apply, yes, dry_run, as_json), Plan()
    name = _policy_name(config.load_config(), name)
    policy_edits.edit_config(plan, lambda document: document.update(active_policy=name))
    consent.finish(plan)


@commands.command(epilog=options.example("policy clear --apply"))
def clear(apply: Apply = False, yes: Yes = False, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Stop using the active policy."""
    consent, plan = Consent(apply, yes, dry_run, as_json), Plan()
    config.load_config()  # This raises an error if the settings are invalid.
    policy_edits.edit_config(plan, lambda document: document.pop("active_policy", None))
    consent.finish(plan)


def _repeatable_option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, show_default=False)


@commands.command("set-rule", epilog=options.example("policy set-rule no-pdf --forbid skill:pdf-tools --apply"))
def set_rule(
    rule_id: RuleId,
    policy: Which = None,
    in_profile: InProfile = False,
    prefer: Annotated[list[str] | None, _repeatable_option("TARGET", "Raise the score of these skills.")] = None,
    allow: Annotated[
        list[str] | None, _repeatable_option("TARGET", "Raise their score too, but by less than --prefer.")
    ] = None,
    suppress: Annotated[list[str] | None, _repeatable_option("TARGET", "Lower their score.")] = None,
    forbid: Annotated[list[str] | None, _repeatable_option("TARGET", "Never hint them.")] = None,
    when_any: Annotated[list[str] | None, _repeatable_option("TEXT", "Only if the prompt has one of these.")] = None,
    when_all: Annotated[list[str] | None, _repeatable_option("TEXT", "Only if it has all of these.")] = None,
    when_none: Annotated[list[str] | None, _repeatable_option("TEXT", "Only if it has none of these.")] = None,
    priority: Annotated[int, typer.Option(metavar="N", help="Higher rules apply first.")] = 0,
    mode: Annotated[
        Literal["soft", "hard"], typer.Option(metavar="soft|hard", help="A hard rule weighs 100 times more.")
    ] = "soft",
    anchor: Annotated[
        Literal["none", "policy"],
        typer.Option(metavar="none|policy", help="With policy, a raised skill needs no evidence of its own."),
    ] = "none",
    enabled: Annotated[bool, typer.Option("--enabled/--disabled", help="Whether the rule applies.")] = True,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Add or replace a rule.

    A target is skill:NAME, tag:TAG, source:TEXT or has_skill_spec:true|false. Targets and conditions are repeatable.
    """
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    lists = zip(
        [*CONDITIONS, *ACTIONS],
        [when_any, when_all, when_none, prefer, allow, suppress, forbid],
        strict=True,
    )
    given: Json = {
        "id": rule_id,
        "priority": priority,
        "mode": mode,
        "anchor": anchor,
        "enabled": enabled,
        **dict(lists),
    }
    defaults = {"priority": 0, "mode": "soft", "anchor": "none", "enabled": True}
    rule = {key: value for key, value in given.items() if value != defaults.get(key)}
    for _, target in Rule.from_json(rule).effects:
        if ":" not in target:
            raise SkillstackError("invalid_target", f"{target!r} is not a target.", f"Did you mean skill:{target}?")
    schema.validate(rule, "config", "The rule", "rule")
    inventories = [workspace.inventory(host) for host in named_or_installed()]
    plan.warnings += guidance.rule_warnings(Rule.from_json(rule), inventories)
    if in_profile:
        profile = profile_setup.draft(workspace, plan)
        policy_edits.put_rule(profile.data.setdefault("rules", []), rule)
        confirmed.confirm(plan, [confirmed.rule_text(Rule.from_json(rule))])
        profile.stage(plan)
    else:
        chosen = _policy_name(workspace.config, policy)
        plan.notes += _note_if_inactive(workspace.config, chosen)
        if Policy.select(workspace.config, chosen).strict and plan.warnings:
            raise SkillstackError("rule_rejected", f"The policy is strict. {plan.warnings[0]}", "Fix the rule.")
        policy_edits.edit_config(plan, lambda d: policy_edits.put_rule(policy_edits.rules_of(d, chosen), rule))
    consent.finish(plan)


@commands.command("remove-rule", epilog=options.example("policy remove-rule no-pdf --apply"))
def remove_rule(
    rule_id: RuleId,
    policy: Which = None,
    in_profile: InProfile = False,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Delete a rule."""
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    if in_profile:
        profile = profile_setup.draft(workspace, plan)
        policy_edits.drop_rule(profile.data.get("rules", []), rule_id)
        profile.stage(plan)
    else:
        name = _policy_name(workspace.config, policy)
        policy_edits.edit_config(plan, lambda d: policy_edits.drop_rule(policy_edits.rules_of(d, name), rule_id))
    consent.finish(plan)


def _note_if_inactive(settings: Json, name: str) -> list[str]:
    if settings.get("active_policy") == name:
        return []
    return [f"This policy is not active. `{shell.ours('policy use', name, apply=True)}` makes it so."]


def _policy_name(settings: Json, name: str | None) -> str:
    """Return the name of the given policy, or else of the active one. Raise an error if there is none."""
    chosen = Policy.select(settings, name).name
    if not chosen:
        raise SkillstackError("no_policy", "No policy is active.", "Pass --policy NAME or --in-profile.")
    return chosen


@commands.command(epilog=options.example('policy explain "plot a chart" --policy work'))
def explain(
    task: Annotated[list[str], typer.Argument(metavar="TASK", help="The prompt.")],
    policy: Which = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show which rules match a prompt and change its scores."""
    workspace = options.open_workspace(project)
    chosen = workspace.pick_host(workspace.profile, host)
    result = Router(workspace, chosen, workspace.profile, policy).route(" ".join(task))
    output.report(result.to_json(), as_json, lambda _: show_route(result, explain=True))
    if not as_json and not result.policy.name:
        output.say("No policy is active; `--policy NAME` tries one.", "dim")
