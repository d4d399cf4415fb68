import shutil

import pytest
from machine import EXAMPLES, read_json, write
from samples import AGENT


@pytest.fixture
def pack(machine):
    shutil.copytree(EXAMPLES / "skills", machine.folder / "pack/skills")
    machine.agent = write(machine.folder / "pack/agents/analyst.md", AGENT)
    assert machine.json("index", "build", "--repo", machine.folder / "pack")["agents_indexed"] == 1
    return machine


def test_a_plan_has_the_agent_the_prerequisites_and_the_order(pack):
    result = pack.json("route", "give me the quarterly picture")
    assert (result["agent"], result["agent_path"]) == ("analyst", str(pack.agent))
    assert (result["primary_skills"], result["ordered_skills"]) == (["chart-maker"], ["csv-cleanup", "chart-maker"])
    assert result["reasons"]["csv-cleanup"] == ["it comes before chart-maker"]
    assert [skill["name"] for skill in result["skills"]] == ["chart-maker"]
    assert "chart-maker" in pack.hook("give me the quarterly picture")


def test_the_index_has_typed_edges(pack):
    edges = {(e["source"], e["type"], e["target"]) for e in read_json(pack.codex / "skill-index.json")["edges"]}
    assert {
        ("analyst", "uses", "pdf-tools"),
        ("pdf-tools", "workflow_next", "csv-cleanup"),
        ("release-notes", "compose_with", "plain-prose"),
    } <= edges


def test_agent_and_top_k_narrow_the_plan(pack):
    both = "merge the PDF pages, then shrink the Dockerfile layers"
    assert len(pack.json("route", both)["primary_skills"]) == 2
    assert len(pack.json("route", both, "--top-k", "1")["primary_skills"]) == 1
    assert pack.hinted("shrink the Dockerfile layers", "--agent", "analyst") == []
    assert pack.error("route", both, "--agent", "analist")["fix"] == "Did you mean analyst?"


def test_a_cycle_ends_and_keeps_its_order(pack):
    write(pack.agent, AGENT.replace("└─ Anything else", "└─ /chart-maker → /csv-cleanup"))
    orders = {tuple(pack.json("route", "give me the quarterly picture")["ordered_skills"]) for _ in range(3)}
    assert orders == {("chart-maker", "csv-cleanup")}
    assert "see above" in pack.run("graph", "--agent", "analyst").out


def test_a_projects_own_agents_are_read(library):
    write(library.project / ".claude/agents/analyst.md", "\ufeff" + AGENT.replace("\n", "\r\n"))
    assert library.json("route", "give me the quarterly picture")["agent"] == "analyst"


def test_hand_offs_come_from_the_agent(pack):
    (route,) = pack.json("profile", "--goal", "clean a messy CSV")["profile"]["routes"]
    assert route["handoffs"]["chart-maker"] == "visualise the takings"


def test_a_routing_benchmark(pack):
    rows = """
        - task: give me the quarterly picture  # By a trigger.
          expected_agent: analyst
          expected_primary_exact: [chart-maker]
          expected_ordered_includes: [csv-cleanup]
        - task: plot a bar chart
          expected_agent: null
          forbidden_skills: [csv-cleanup]
          max_supporting_skills: 0
    """
    summary = pack.json("recall-check", write(pack.folder / "routing_benchmark.yaml", rows), code=1)["summary"]
    assert [summary[key] for key in ("passed", "forbidden_skill_leaks", "supporting_skill_overflows")] == [1, 1, 1]
