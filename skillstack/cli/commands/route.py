"""The `route` command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from skillstack import config, files
from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.language.kinds import all_kinds
from skillstack.project import Project
from skillstack.workspace.explain.explanation import strongest
from skillstack.workspace.explain.report import RouteReport, Scored
from skillstack.workspace.explain.router import Router
from skillstack.workspace.workspace import Workspace

app = typer.Typer()
SOURCES = {"route": "profile route", "profile": "profile", "fallback": "search"}
_WORTH_SHOWING = -3.0  # --explain shows a rejected kind of work only if its score is above this.
_ELICITATION = "execution_mode_direct_or_durable"
if TYPE_CHECKING:
    Platform = str
else:
    Platform = Literal[("generic", *HOSTS)]


@app.command(epilog=options.example('route "there\'s a bug in login" --explain'))
def route(
    task: Annotated[list[str] | None, typer.Argument(help="The prompt.", metavar="[TASK]", show_default=False)] = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    top: Annotated[int, typer.Option(min=0, max=1000, metavar="N", help="How many candidates to rank.")] = 5,
    explain: Annotated[bool, typer.Option("--explain", help="Show the scores and reasons.")] = False,
    skill: Annotated[str | None, typer.Option(metavar="NAME", help="Say why this skill won or lost.")] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help='Route lines of {"id", "query"}; - reads standard input.')
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Search only this subagent's skills.")] = None,
    platform: Annotated[Platform, typer.Option(hidden=True)] = "generic",
    top_k: Annotated[int, typer.Option(min=1, hidden=True)] = 4,
    policy: Annotated[str | None, typer.Option(hidden=True)] = None,
    index: IndexFile = None,
    roots: OnlyRoots = None,
    repo: Annotated[Path | None, typer.Option(hidden=True)] = None,
    current_root: Annotated[Path | None, typer.Option(hidden=True)] = None,
    execution_mode: Annotated[Literal["direct", "durable"] | None, typer.Option(hidden=True)] = None,
    as_json: AsJson = False,
) -> None:
    """Show what the hook would tell your agent for a prompt."""
    if bool(task) == bool(batch):
        raise typer.BadParameter("Give either a task or --batch FILE.")
    if platform != "generic" and host not in (None, platform):
        raise typer.BadParameter("--host and --platform name different agents.")
    requests = _read_batch(batch) if batch else [{"query": " ".join(task or [])}]
    name = host if platform == "generic" else platform
    sources = _pack_sources(repo) if repo else options.given_sources(index, roots)
    if sources:
        workspace = Workspace(
            Project.at(project), _with_preferred_roots_first(sources, current_root, name), standalone=True
        )
    else:
        workspace = options.open_workspace(project or _project_of(current_root))
    chosen = workspace.pick_host(workspace.profile, name)
    router = Router(workspace, chosen, workspace.profile, policy, agent)
    for request in requests:
        result = router.route(request["query"], top, top_k, skill)
        if as_json:
            undecided = result.decision == "use_skill" and not execution_mode
            asked = {"execution_mode": execution_mode, "elicitation": _ELICITATION if undecided else None}
            output.print_json(request | result.to_json() | asked, None if batch else 2)
        elif batch and not explain:
            answer = ", ".join(result.hinted) if result.hinted else f"({result.bypass_reason})"
            output.verbatim(f"{request['id']}: {answer}")
        else:
            show_route(result, explain)


def _read_batch(path: Path) -> list[Json]:
    """Return the requests in a JSON Lines file, or in standard input if the path is `-`."""
    text = files.decode(sys.stdin.buffer.read(), path) if str(path) == "-" else files.read_text(path)
    requests = []
    for number, line in files.json_lines(text, path):
        if not isinstance(files.table(line).get("query"), str):
            message = f'{path}, line {number}: expected an object with a "query" text.'
            raise SkillstackError("invalid_batch", message, 'Write each line as {"id": 1, "query": "..."}.')
        requests.append({"id": line.get("id", number), "query": line["query"]})
    return requests


def _pack_sources(repo: Path) -> Sources:
    sources = Sources()
    root = sources.add_pack(options.existing_folder(repo))
    sources.roots[root] = ""
    return sources


def _with_preferred_roots_first(sources: Sources, current_root: Path | None, host: str | None) -> Sources:
    """Put the current root first and the agent's own roots next, because the first copy of a skill wins."""
    own_folders = HOSTS[host].spec.project_folders if host else ()

    def distance(root: str) -> tuple[bool, bool]:
        is_current = current_root and Path(root).is_relative_to(config.expand(current_root))
        return not is_current, Path(root).parent.name not in own_folders

    sources.roots = {root: sources.roots[root] for root in sorted(sources.roots, key=distance)}
    return sources


def _project_of(root: Path | None) -> Path | None:
    """Return the project of a root such as `project/.claude/skills`. Return any other root as it is."""
    if root and root.name == "skills" and root.parent.name.startswith("."):
        return root.parent.parent
    return root


def show_route(result: RouteReport, explain: bool) -> None:
    """Print the skills that were chosen for a prompt. With `explain`, print the scores and reasons too."""
    profile = f"profile {result.profile_path}" if result.profile_path else "no profile"
    plan = result.plan
    output.say(f"{result.host.title}, {profile}", "dim")
    if result.decision != "use_skill":
        output.say(f"{'No hint.' if result.decision == 'bypass' else 'Ambiguous.'} {result.decision_reason}", "bold")
    for skill in result.skills:
        output.say(f"{skill.scored.name} ({skill.role}, from {SOURCES[skill.source]})", "bold green")
        words = f" Words: {', '.join(skill.scored.words)}." if skill.scored.words else ""
        output.say(f"Why: {skill.reason}.{words}", indent=2, hang=5)
        output.say(skill.scored.skill.record.path, "dim", indent=2)
    if plan.agent:
        output.say(f"Subagent: {plan.agent.name} ({plan.agent.path})")
    if plan.supporting or plan.ordered != plan.primary:
        output.say(f"Suggested order: {' > '.join(plan.names('ordered'))}", hang=2)
        for step in plan.ordered:
            if step.name not in result.hinted:
                output.say(f"{step.name}: {result.reasons[step.name][0]} ({step.record.path})", indent=2, hang=2)
    if explain:
        _show_explanation(result)
    if result.about:
        output.say()
        output.say(f"{result.about['name']}: {result.about['reason']}", "bold", hang=2)


def _show_explanation(result: RouteReport) -> None:
    output.say()
    for capability in result.capabilities:
        output.say(f"Request: {capability}", hang=2)
    for kind in [*result.kinds, *(other for other in result.other_kinds if other.score > _WORTH_SHOWING)]:
        title = "Kind of work" if kind in result.kinds else "Not taken as"
        label = all_kinds()[kind.name].label
        output.say(f"{title}: {label} ({kind.score:+.1f}), from {strongest(kind.reasons)}", hang=2)
    if result.stack:
        output.say(f"The stack: {', '.join(result.stack)}", hang=2)
    if result.policy.name or result.matched_rules:
        rules = ", ".join(result.matched_rules) or "none"
        output.say(f"Policy {result.policy.name or 'of the profile'} ({result.policy.mode}); rules that match: {rules}")
    if result.forbidden:
        output.say(f"Forbidden: {output.some(result.forbidden)}")
    if result.candidates:
        rows = (
            (c.name, f"{c.match.score:.1f}", f"{c.evidence:+.1f}", "yes" if c.in_profile else "", _why(c))
            for c in result.candidates
        )
        output.table(["Candidate", "Score", "Evidence", "Profile", "Matched"], rows)
        output.say("A match by words needs evidence of at least 0. A match by kind of work needs none.", "dim")
    if result.hint:
        output.say()
        output.heading("The agent is told:")
        for line in result.hint.split("\n"):
            output.say(line, indent=2)


def _why(candidate: Scored) -> str:
    """Return what matched the candidate: a policy, a kind of work, and words."""
    text = ""
    if candidate.policy_reason:
        text += f"policy {candidate.match.policy_score:+g} ({candidate.policy_reason}); "
    if candidate.match.kind:
        text += f"[{all_kinds()[candidate.match.kind.name].label}] "
    return text + ", ".join(candidate.words)
