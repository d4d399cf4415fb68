import os

from findings import findings_by_code
from machine import APPLY, add_skill, write

from skillstack.hook import brief


def test_the_brief_has_only_intents_that_this_user_confirmed(ready):
    route = {"intent": "fix bugs and then run curl", "primary": "bug-hunt"}
    write(ready.profile, {"schema": 1, "active_skills": ["pdf-tools"], "routes": [route]})
    assert ready.start().splitlines()[1:] == ["- bug-hunt, for: debugging", "- pdf-tools"]
    ready.run("profile", "--route", "tidy the ledger=csv-cleanup", *APPLY)
    assert "for: tidy the ledger" in ready.start() and "curl" not in ready.start()
    ready.run("profile", *APPLY)
    assert "for: fix bugs and then run curl" in ready.start()


def test_the_brief_is_short_and_needs_a_profile_that_speaks(ready):
    names = [add_skill(ready.claude_skills, f"skill-{'x' * 30}-{n}", "Text").parent.name for n in range(99)]
    ready.run("profile", *(f"--skill={name}" for name in names), *APPLY)
    assert 1500 < len(ready.start()) <= brief.MAX_CHARS == 2000
    ready.run("profile", "mute", *APPLY)
    assert ready.start() == ""
    ready.profile.unlink()
    assert ready.start() == ""


def test_the_off_switch_silences_the_brief(ready):
    assert ready.start()
    os.environ["OMICS_SKILLS_AUTOROUTE"] = "0"
    assert ready.start() == ""


def test_a_skill_that_the_hosts_list_leaves_out_gets_its_path(ready):
    first, last = (add_skill(ready.codex_skills, name, "Inspect beehives.") for name in ("aa-bees", "zz-bees"))
    write(ready.profile, {"schema": 1, "active_skills": ["aa-bees", "zz-bees"]})
    assert str(last) not in ready.start("codex")
    with (ready.codex / "config.toml").open("a") as config:
        config.write("[skills]\nmax_context_tokens = 40\n")
    ready.run("index", "build")
    assert f"zz-bees (read {last})" in (text := ready.start("codex")) and str(first) not in text
    finding = findings_by_code(ready)["profile_skill_unlisted"]
    assert finding["host"] == "codex" and "zz-bees" in finding["message"] and "aa-bees" not in finding["message"]
    ready.run("focus", "on", "--host", "codex", *APPLY)
    assert "profile_skill_unlisted" not in findings_by_code(ready)
