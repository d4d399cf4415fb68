"""The manual's examples are run, so that it cannot drift."""

import json
import re
import shlex
import shutil

import command_reference
import pytest
from machine import EXAMPLES, ROOT, write
from samples import AGENT

from skillstack.hosts import hook_events
from skillstack.language import kinds

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def test_the_reference_matches_the_commands():
    assert command_reference.PAGE.read_text(encoding="utf-8") == command_reference.page()


def test_the_readmes_exchange_is_real(library):
    (exchange,) = blocks(ROOT / "README.md", "text")
    prompt, notice, *hint = (line[len("The agent gets  ") :] for line in exchange.splitlines())
    library.run("index", "build")
    answer = json.loads(library.send(library.event(prompt)).stdout)
    assert answer["systemMessage"] == notice
    assert hook_events.context_of(answer).replace(str(library.home), "~").splitlines() == hint


@pytest.mark.parametrize(("page", "fixture"), [("first-run.md", "library"), ("routing.md", "profiled")])
def test_a_pages_transcript_is_real(request, page, fixture):
    machine = request.getfixturevalue(fixture)
    (transcript,) = blocks(ROOT / "docs" / page, "console")
    steps = transcript.split("$ skillstack ")[1:]
    assert steps
    for command, _, expected in (step.partition("\n") for step in steps):
        shown = machine.run(*shlex.split(command)).out.replace(str(machine.project), "~/orders-api")
        assert shown.strip() == expected.strip()


def test_the_kinds_of_work_are_as_the_manual_says(library):
    page = (ROOT / "docs/routing.md").read_text(encoding="utf-8")
    labels = " ".join(re.findall(r"(?m)^> (.*)", page)).split(", ")
    assert labels == [kind.label for kind in kinds.all_kinds().values()]
    assert f" {len(labels)} *kinds of work*" in page
    table = page.partition("| Prompt | Kind of work |\n|---|---|\n")[2].partition("\n\n")[0]
    rows = re.findall(r"\| (.*) \| (.*) \|", table)
    assert rows
    for prompt, kind in rows:
        shown = re.findall(r"Kind of work: (.*) \(.*\), from", library.run("route", prompt, "--explain").out)
        assert shown == [kind] * (kind != "None"), prompt


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(profiled, page):
    profiled.install_hooks()
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("skillstack "):
            arguments = shlex.split(line, comments=True)[1:]
            profiled.run(*arguments, *["--yes"] * ("--apply" in arguments))
    for text in blocks(page, "toml"):
        write(profiled.config, text)
        profiled.run("policy", "list")
    for text in blocks(page, "json"):
        write(profiled.cases if '"cases"' in text else profiled.profile, text)
        profiled.run(*["recall-check"] if '"cases"' in text else ["profile", "check"])
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8").lower().replace("'", ""))
            assert anchor in [heading.replace(" ", "-") for heading in headings]


def test_every_command_for_switching_over_runs(library):
    shutil.copytree(EXAMPLES / "skills", library.project / "pack/skills")
    write(library.project / "pack/agents/analyst.md", AGENT)
    write(library.project / "manifest.json", {"schema": "skillspec/visibility-manifest/v1", "changes": []})
    write(library.project / "acceptance.json", [{"prompt": "plot a chart", "expected": ["chart-maker"]}])
    write(library.project / "routing_benchmark.yaml", "- task: plot a chart\n  expected_agent: analyst\n")
    commands = re.findall(r"\| `skillstack (.*)` \|", (ROOT / "docs/switching.md").read_text(encoding="utf-8"))
    assert len(commands) > 30
    for command in commands:
        result = library.run(*shlex.split(command))
        assert result.json if re.search("--json|--format json", command) else result.out
        if command.startswith("route"):
            assert "chart-maker" in result.out
