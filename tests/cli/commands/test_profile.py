from machine import APPLY


def test_mute_and_unmute(profiled):
    before = profiled.profile.read_bytes()
    profiled.run("profile", "mute", *APPLY)
    assert profiled.json("route", "write release notes")["bypass_reason"] == "muted"
    profiled.run("profile", "unmute", *APPLY)
    assert profiled.profile.read_bytes() == before
