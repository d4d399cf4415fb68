"""An origin is committed and shown in commands, so it holds only plain and public values."""

import pytest

from skillstack.profile.origins import Origin, public_address

BARE = {"installer": "git", "source": "acme/skills"}
NOT_PLAIN = ["--force", "/home/me/skills", "~/skills", "a/../../b", "a;b", "$(id)", "a\nb", "a\n", "x" * 202, 7, None]


def test_plain_values_are_kept_and_unknown_keys_dropped():
    given = BARE | {
        "ref": "v1.2+build",
        "path": ".agents/skills/pdf tools",
        "skill": "c#",
        "plugin": "kit@market",
        "upstream": "https://example.com/kit.git",
    }
    assert Origin.checked(given | {"token": "secret"}).to_json() == given


@pytest.mark.parametrize("key", ["ref", "path", "skill", "plugin"])
def test_a_value_that_is_not_plain_is_dropped(key):
    assert [Origin.checked(BARE | {key: value}).to_json() for value in NOT_PLAIN] == [BARE] * len(NOT_PLAIN)


@pytest.mark.parametrize("key", ["source", "upstream"])
def test_both_addresses_are_made_public(key):
    plugin = {"installer": "claude-plugin", "plugin": "kit@market"}
    assert getattr(Origin.checked(plugin | {key: "https://me:secret@example.com/a"}), key) == "https://example.com/a"
    assert Origin.checked(plugin | {key: "/home/me/kit"}).to_json() == plugin


@pytest.mark.parametrize(
    "given", [None, "text", {"source": "a/b"}, {"installer": "git"}, BARE | {"installer": "-x"}, BARE | {"source": "."}]
)
def test_it_takes_an_installer_and_a_source_or_plugin(given):
    assert Origin.checked(given) is None


@pytest.mark.parametrize(
    ("given", "public"),
    [
        ("acme/skills", "acme/skills"),
        ("https://token@example.com/a/b.git?key=secret#part", "https://example.com/a/b.git"),
        ("http://example.com:8080/a", "http://example.com:8080/a"),
        ("git://example.com/a", "git://example.com/a"),
        ("ssh://git:secret@example.com:2222/a", "ssh://git@example.com:2222/a"),
        ("ssh://-option@example.com/a", "ssh://example.com/a"),
        ("ssh://example.com/a", "ssh://example.com/a"),
        ("git@example.com:a/b.git", "git@example.com:a/b.git"),
        ("git@example.com:a", "git@example.com:a"),
    ],
)
def test_an_address_loses_its_credentials(given, public):
    assert public_address(given) == public


@pytest.mark.parametrize(
    "given",
    [
        *("", "/home/me", "../skills", "./skills", "~/skills", "C:\\skills", "file://example.com/home/me"),
        *("https://localhost/a", "https://127.0.0.1/a", "https:///a", "https://example.com:port/a"),
        *("https://example.com/a;b", "https://example.com/a\nb", "ssh://-option/a", "git@example.com:-option"),
        *("git@example.com:", "-option@example.com:a", "me:secret@example.com:a"),
        pytest.param("https://example.com/" + "a" * 500, id="long"),
    ],
)
def test_what_is_local_or_odd_is_no_address(given):
    assert public_address(given) == ""


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ({"source": "https://github.com/Acme/Skills.git"}, True),
        ({"source": "https://github.com/acme/skills/"}, True),
        ({"source": "git@github.com:acme/skills.git"}, True),
        ({"source": "market/place", "upstream": "acme/skills"}, True),
        ({"source": "https://example.com/acme/skills"}, False),
        ({"source": "other/skills", "plugin": "kit@market"}, False),
        ({"plugin": "kit@market"}, True),
        ({"plugin": "kit@other"}, False),
    ],
)
def test_one_source_has_several_spellings(other, is_same):
    one, two = Origin("git", "acme/skills", plugin="kit@market"), Origin("gh", **other)
    assert one.is_same_source(two) == two.is_same_source(one) == is_same


def test_how_an_origin_is_shown():
    assert str(Origin("git", "a/b", ref="v1", plugin="kit@market")) == "a/b at v1"
    assert str(Origin("claude-plugin", plugin="kit@market")) == "kit@market"


def test_only_a_skills_name_may_have_a_colon():
    given = BARE | dict.fromkeys(["skill", "ref", "path", "plugin"], "kit:trim")
    assert Origin.checked(given).to_json() == BARE | {"skill": "kit:trim"}
