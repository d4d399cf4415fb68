from machine import write


def test_a_denied_skill_is_not_hinted(library):
    write(library.claude / "settings.json", {"permissions": {"deny": ["Skill(pdf-tools)"]}})
    assert "pdf-tools" not in library.hinted("merge the PDF pages", "--host", "claude")
