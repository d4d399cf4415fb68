"""The screens fit the terminal, whatever the skills' text is."""

import pytest
from rich.cells import cell_len

from skillstack.cli.wizard.screens import ENTER, ListScreen, Row, SkillPicker, TextScreen


@pytest.mark.parametrize(("width", "height"), [(79, 24), (39, 12), (19, 6)])
def test_a_long_list_fits_and_describes_the_row_under_the_pointer(width, height):
    rows = [Row(f"skill-{n}", "漢字" * 60, f"skill-{n}", f"no{n} \x1b[2J" + "漢字 " * 300, False) for n in range(450)]
    picker = SkillPicker("Which?", rows, ticks=True)
    picker.move(300)
    lines = [text for _, text in picker.lines(width, height)]
    assert len(lines) <= height and max(map(cell_len, lines)) <= width
    assert any(line.startswith("> [ ]") for line in lines) and "\x1b" not in "".join(lines)
    if height >= 12:
        assert any(line.startswith("no300 ") for line in lines)


def test_the_filter_takes_several_words_and_prefers_names():
    rows = [Row("tidy", details="Merge PDF pages"), Row("pdf-merge"), Row("charts")]
    picker = SkillPicker("Which?", rows, ticks=False)
    picker.type_in("merge PDF")
    assert [row.name for row in picker.shown] == ["pdf-merge", "tidy"]
    picker.type_in("zzz")
    assert picker.use(ENTER)


def test_a_name_that_starts_with_the_word_comes_before_one_that_only_holds_it():
    picker = SkillPicker("Which?", [Row("preact"), Row("vue", details="Unlike React"), Row("use-react")], ticks=False)
    picker.type_in("react")
    assert [row.name for row in picker.shown] == ["use-react", "preact", "vue"]


def test_enter_answers_a_text_only_after_all_of_it_was_shown():
    screen = TextScreen("Write?", [("", f"line {n}") for n in range(30)], {ENTER: "Enter write"})
    seen = set()
    while screen.use(ENTER):
        lines = [text for _, text in screen.lines(39, 12)]
        seen.update(lines)
        assert lines[-1] == ("Enter write" if "line 29" in lines else "Enter more")
    assert seen >= {f"line {n}" for n in range(30)}


def test_the_arrow_keys_go_round_and_the_page_keys_stop():
    screen = ListScreen("Which?", [Row("a"), Row("b"), Row("c")], {})
    screen.move(-1)
    assert screen.row.name == "c"
    screen.move(8)
    assert screen.row.name == "c"
