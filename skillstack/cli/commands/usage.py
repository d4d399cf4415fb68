"""`usage`."""

from typing import Annotated

import typer

from skillstack.cli import options, output
from skillstack.cli.options import AsJson, Days, OneHost, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.usage.history import History
from skillstack.usage.tally import WEEKS, Tally

app = typer.Typer()
SHOWN = 25
_BARS = "·▁▂▃▄▅▆▇█"


@app.command()
def usage(
    host: OneHost = None,
    days: Days = None,
    here: Annotated[bool, typer.Option("--here", help="Only this project's conversations.")] = False,
    project: ProjectFolder = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Show which skills your agents load, which hints they follow, and what is never used."""
    history = History(options.open_workspace(project), options.hosts_with_history(host), days, here=here)
    output.report(Tally(history, output.transcript_progress).to_json(), as_json, lambda result: _show(result, verbose))


def _show(result: Json, verbose: bool) -> None:
    skills, unused, period = result["skills"], result["unused"], result["period"]
    if skills:
        rows = (
            (
                s["name"],
                s["loads_by_model"],
                s["loads_by_user"],
                s["hinted"],
                s["followed"],
                _day(s["last_used"]),
                _chart(s["weeks"]),
            )
            for s in skills[: None if verbose else SHOWN]
        )
        output.table(["Skill", "Model", "You", "Hints", "Followed", "Last used", f"{WEEKS} weeks"], rows)
        more = f" --verbose shows {len(skills) - SHOWN:,} more." * (len(skills) > SHOWN and not verbose)
        output.say(f'"Model" and "You" count who loaded the skill.{more}', "dim")
        output.say()
    if unused:
        output.heading(f"Never used: {output.count(len(unused), 'skill')}")
        output.say(output.some(unused, len(unused) if verbose else 12), indent=2)
        for each in (each for each in result["hosts"] if each["unused"]):
            sizes = (
                f"{each['list_characters']:,} characters, and {each['list_characters_without_unused']:,} without them"
            )
            output.say(f"{HOSTS[each['host']].title}'s list has about {sizes}.", indent=2)
        output.say("`skillstack visibility plan manual-only --unused` shows how to put them away.", indent=2)
        output.say()
    if period["from"]:
        read = ", ".join(
            f"{each['prompts']:,} in {HOSTS[each['host']].title}" for each in result["hosts"] if each["prompts"]
        )
        output.say(f"The transcripts cover {_day(period['from'])} to {_day(period['to'])}. Prompts: {read or 'none'}.")
    else:
        output.say("Found no conversation to count.")
    for each in result["hosts"]:
        show_skipped(each["skipped"], f" in {HOSTS[each['host']].title}'s")
    for warning in result["warnings"]:
        output.warn(warning)


def show_skipped(skipped: dict[str, int], where: str = "") -> None:
    if causes := [output.count(number, cause.replace("_", " ")[:-1]) for cause, number in skipped.items()]:
        output.say(f"Skipped{where}: {', '.join(causes)}.", "dim")


def _day(moment: str | None) -> str:
    return moment[:10] if moment else "never"


def _chart(weeks: list[int]) -> str:
    return "".join(_BARS[-(-count * (len(_BARS) - 1) // max(1, *weeks))] for count in weeks)
