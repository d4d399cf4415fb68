import json
import shutil

import pytest
from machine import APPLY, write

from skillstack import config
from skillstack.files import commented_json


@pytest.mark.parametrize("host", ["gemini", "qwen"])
def test_settings_keep_their_comments(machine, host):
    text = '\ufeff{\r\n  // mine\r\n  "theme": "a//b", /* too */\r\n  "hooks": {}, // last\r\n}\r\n'
    path = write(machine.home / f".{host}/settings.json", text)
    machine.run("hook", "install", "--host", host, *APPLY)
    assert machine.json("hook", "status", "--host", host)["hosts"][0]["installed"]
    write(path, path.read_bytes().replace(b"mine", b"edited"))
    machine.run("hook", "uninstall", *APPLY)
    assert all(words in path.read_bytes() for words in (b"// edited\r\n", b"/* too */", b"// last", b'"a//b"'))
    assert b"skillstack" not in path.read_bytes()


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("place", ['"hooks": {', '"BeforeAgent": [', '"type": "command",'])
@pytest.mark.parametrize("comment", ["// mine", "// " + "long " * 60, "/* mine */"])
def test_comments_survive_an_uninstall(machine, comment, place, has_record):
    settings = write(machine.home / ".gemini/settings.json", {"theme": "dark"})
    machine.run("hook", "install", "--host", "gemini", *APPLY)
    write(settings, settings.read_text().replace(place, f"{place}\n{comment}", 1))
    if not has_record:
        shutil.rmtree(config.state_folder() / "undo")
    machine.run("hook", "uninstall", *APPLY)
    text = settings.read_text()
    assert comment in text and "skillstack" not in text
    assert json.loads(commented_json.plain(text))["theme"] == "dark"


def test_a_comma_after_nothing_is_refused(machine):
    write(machine.home / ".gemini/settings.json", '{"hooks": {, /* mine */}}')
    assert machine.error("hook", "install", "--host", "gemini", *APPLY)["code"] == "invalid_json"
