import pytest
from machine import APPLY, write


@pytest.mark.parametrize("reinstalls", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("15000", "9000"),
        lambda text: text.replace('", "', '",\n  "'),
    ],
)
def test_an_edited_script_is_deleted_whole(machine, edit, reinstalls):
    machine.run("hook", "install", "--host", "pi", *APPLY)
    script = machine.home / ".pi/agent/extensions/skillstack.js"
    write(script, edit(script.read_text()))
    if reinstalls:
        machine.run("hook", "install", "--host", "pi", *APPLY)
    machine.run("hook", "uninstall", *APPLY)
    assert not script.exists()


def test_a_script_that_the_user_replaced_stays_whole(machine):
    machine.run("hook", "install", "--host", "pi", *APPLY)
    script = write(machine.home / ".pi/agent/extensions/skillstack.js", own := "export default (pi) => {\n}\n")
    machine.run("hook", "uninstall", *APPLY)
    assert script.read_text() == own
