"""The `usage` command."""

import math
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


@app.command(epilog=options.example("usage --here --days 30"))
def usage(
    host: OneHost = None,
    days: Days = None,
    here: Annotated[bool, typer.Option("--here", help="Only this project's conversations.")] = False,
    project: ProjectFolder = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Show which skills your agents use, and which they never do. Also count the hints that they follow."""
    history = History(options.open_workspace(project), options.hosts_with_history(host), days, here=here)
    output.report(Tally(history, output.transcript_progress).to_json(), as_json, lambda result: _show(result, verbose))


def _show(result: Json, verbose: bool) -> None:
    skills, unused, period = result["skills"], result["unused"], result["period"]
    if skills:
        shown = skills if verbose else skills[:SHOWN]
        output.table(["Skill", "Model", "You", "Hints", "Followed", "Last used", f"{WEEKS} weeks"], map(_row, shown))
        more = f" --verbose shows {len(skills) - len(shown):,} more." if len(shown) < len(skills) else ""
        output.say(f'"Model" and "You" count who loaded the skill.{more}', "dim")
        output.say()
    if unused:
        output.heading(f"Never used: {output.count(len(unused), 'skill')}")
        output.say(output.some(unused, len(unused) if verbose else 12), indent=2)
        for each in result["hosts"]:
            if not each["unused"]:
                continue
            sizes = (
                f"{each['list_characters']:,} characters, and {each['list_characters_without_unused']:,} without them"
            )
            output.say(f"{HOSTS[each['host']].title}'s list has about {sizes}.", indent=2)
        output.say("`skillstack disable --unused` shows how to switch them off.", indent=2)
        output.say()
    for group in result["spared"]:
        output.say(spared_note(group["reason"], group["skills"]))
    if period["from"]:
        read = ", ".join(
            f"{each['prompts']:,} in {HOSTS[each['host']].title}" for each in result["hosts"] if each["prompts"]
        )
        output.say(f"The transcripts cover {_day(period['from'])} to {_day(period['to'])}. Prompts: {read or 'none'}.")
    else:
        output.say("Found no past conversation, so there is no use to count.")
    for each in result["hosts"]:
        show_skipped(each["skipped"], f" in {HOSTS[each['host']].title}'s")
    for warning in result["warnings"]:
        output.warn(warning)


def _row(skill: Json) -> list[object]:
    counts = [skill["loads_by_model"], skill["loads_by_user"], skill["hinted"], skill["followed"]]
    return [skill["name"], *counts, _day(skill["last_used"]), _chart(skill["weeks"])]


def spared_note(reason: str, names: list[str]) -> str:
    """Return the sentence that says how many skills are not called unused, and why."""
    return f"Spared {output.count(len(names), 'skill')} ({output.some(names, 3)}): {reason}."


def show_skipped(skipped: dict[str, int], where: str = "") -> None:
    """Print how many parts of the transcripts were skipped, by cause."""
    causes = []
    for cause, number in skipped.items():
        singular = cause.replace("_", " ")[:-1]  # Each key is a plural that ends in "s".
        causes.append(output.count(number, singular))
    if causes:
        output.say(f"Skipped{where}: {', '.join(causes)}.", "dim")


def _day(moment: str | None) -> str:
    return moment[:10] if moment else "never"


def _chart(weeks: list[int]) -> str:
    """Return one bar for each week. Heights are rounded up, so that a single use is visible."""
    busiest = max([1, *weeks])
    tallest = len(_BARS) - 1
    return "".join(_BARS[math.ceil(count * tallest / busiest)] for count in weeks)
