"""Kinds of work, in the pure core."""

import pytest
from machine import add_skill, read_json
from memory_router import GENERAL, SKILLS, Router

from skillstack.language import kinds
from skillstack.language.reading import Reading
from skillstack.workspace.guidance import intent_kinds

ROUTER = Router(SKILLS | GENERAL)
TRACE = 'Traceback (most recent call last):\n  File "a.py", line 1, in export\nValueError: ledger invoices export'


@pytest.mark.parametrize(
    ("skill", "prompts"),
    {
        "sleuth": [
            "there's a bug in login",
            "the save button doesn't work any longer",
            "the modal is not closing",
            "emails are not being delivered",
            "it is not working as expected",
            "the images don't load",
            "when I press save, the list is empty",
            "WARNING: DATA RACE\nWrite at 0x00c000 by goroutine 7",
            "fix the bug but don't commit",
            TRACE,
            "这个测试为什么失败",
            "ログインでエラーが出ます",
            "로그인이 안 돼요 왜 에러가 나요?",
            "hay un error en el login, no funciona",
            "o login não funciona, tem um erro",
            "la connexion ne marche pas, il y a un bug",
            "der Login funktioniert nicht",
        ],
        "prover": [
            "add tests for it",
            "@app.py @db.py add tests",
            "给这个函数写单元测试",
            "この関数のテストを書いて",
            "이 함수에 테스트를 작성해 줘",
            "escribe pruebas para esta función",
            "escreva testes para essa função",
            "écris des tests pour cette fonction",
            "schreib Tests für diese Funktion",
        ],
        "second-look": ["can you look over my changes?", "帮我审查一下这段代码"],
        "scribe": ["ok commit this", "OK COMMIT THIS", "don't forget to commit", "コミットして"],
        "herald": ["draft the ReleaseNotes", "update the changelog"],
    }.items(),
)
def test_every_wording_reaches_the_general_skill(skill, prompts):
    assert {prompt: ROUTER.hinted(prompt) for prompt in prompts} == {prompt: [skill] for prompt in prompts}


@pytest.mark.parametrize(
    "prompt",
    [
        "show me where that error is raised",
        "do we even need to commit this?",
        "that is wrong, use the other one",
        "don't deploy yet",
        "don't commit the changes yet",
        "why did you commit those changes?",
        "it doesn't crash anymore, thanks",
        "add a button that can commit the changes",
        "I'll write the tests myself",
        "you're not using the right branch",
        "the script doesn't need to be executable",
        "add a flag so it doesn't print the banner",
        "do not commit",
        ".",
        "dont commit yet",
        "please don't open a PR",
        "don't run the tests",
        "never update that file",
        "I didn't install it",
        "the crash is gone",
        "nothing is broken",
        "show a toast when the upload fails",
        "add a column for failed attempts",
        "the tx should commit only after the payment succeeds",
    ],
)
@pytest.mark.parametrize("has_routes", [False, True])
def test_a_mention_is_no_request(prompt, has_routes):
    routes = [
        {"intent": "commit changes", "primary": "kiln-firing"},
        {"intent": "write tests", "primary": "hive-check"},
    ]
    assert (Router(routes=routes) if has_routes else ROUTER).hinted(prompt) == []


def test_a_word_that_other_work_explains_is_no_match():
    router = Router(SKILLS | GENERAL, routes=[{"intent": "commit changes", "primary": "scribe"}])
    assert (router.hinted("commit it"), router.hinted("undo my last commit")) == (["scribe"], [])


@pytest.mark.parametrize("name", kinds.all_kinds())
def test_each_kinds_intent_and_example_name_it(name):
    kind = kinds.all_kinds()[name]
    assert intent_kinds(kind.intent, ROUTER.library) == [name]
    router = Router(routes=[{"intent": kind.intent, "primary": "kiln-firing"}])
    assert [router.hinted(prompt) for prompt in (kind.example, f"can you {kind.intent}?")] == [["kiln-firing"]] * 2


def test_a_special_skill_that_mentions_the_work_is_not_the_general_one():
    special = {
        "mesh-doctor": "Debug Zigbee mesh pairing, coordinator firmware and radio interference on Sonoff dongles."
    }
    assert Router(SKILLS | special).hinted("there's a bug in login") == []
    assert Router(GENERAL | special).hinted("debug the Zigbee mesh pairing")[0] == "mesh-doctor"


def test_a_kinds_route_also_takes_its_bare_words_if_they_are_most_of_the_prompt():
    router = Router(routes=[{"intent": "review code", "primary": "hive-check"}])
    assert router.hinted("time for a code review") == ["hive-check"]
    assert router.hinted("the code review bot is configured in settings, rename it") == []


def test_a_route_for_a_kind_comes_before_the_general_skill_and_a_narrow_one_does_not():
    for intent, expected in (("fix bugs", "hive-check"), ("fix Zigbee pairing bugs", "sleuth")):
        router = Router(SKILLS | GENERAL, routes=[{"intent": intent, "primary": "hive-check"}])
        assert router.hinted("the page crashes on save") == [expected]


@pytest.mark.parametrize(
    ("text", "technologies"),
    [("go ahead", set()), ("it is going well", set()), ("write it in Go", {"go"}), ("a golang port", {"go"})],
)
def test_go_is_mostly_a_verb(text, technologies):
    assert Reading(text, ROUTER.library).technologies == technologies


STACKED = {
    "go-testing": "Write unit tests in Go (golang), with table tests.",
    "python-testing": "Write unit tests in Python, with pytest fixtures.",
}


@pytest.mark.parametrize(
    ("stack", "prompt", "expected"),
    [
        (["go"], "add tests for it", ["go-testing"]),
        (["python"], "add tests for it", ["python-testing"]),
        (["rust"], "add tests for it", []),
        (["rust"], "write pytest tests for the Python client", ["python-testing"]),
    ],
)
def test_a_skill_for_another_stack_must_be_named(stack, prompt, expected):
    assert Router(SKILLS | STACKED, stack).hinted(prompt) == expected


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
def test_an_editors_context_is_not_the_request(heading):
    context = "# Context from my IDE setup:\n\n## Active selection:\nExport invoices to a spreadsheet.\n"
    assert ROUTER.hinted(f"{context}{heading}\nfade out the end of intro.wav") == ["clip-trim"]


@pytest.mark.parametrize("boundary", ["Does not activate for", "Never fires on", "SKIP:", "Excludes"])
def test_a_boundary_in_other_words(machine, boundary):
    add_skill(
        machine.claude_skills, "muse", f"Writes prompts for chat models. {boundary} SQL queries or unit tests.", "-"
    )
    assert machine.hinted("write unit tests for the SQL queries") == []
    assert machine.hinted("write a prompt for a chat model") == ["muse"]


def test_a_name_that_is_also_a_plain_word():
    router = Router(SKILLS | {"linear": "Create and update tickets in Linear, the issue tracker."})
    assert router.hinted("use a linear scale on the y axis") == []
    assert router.hinted("create a Linear ticket for the login bug") == ["linear"]


def test_search_explain_and_aliases_know_the_kinds(library):
    assert library.json("search", "排查错误")["results"][0]["name"] == "bug-hunt"
    assert "Kind of work: debugging" in library.run("route", "it crashes on save", "--explain").out
    library.run("index", "build", "--output", index := library.folder / "index.json")
    assert "debugging" in next(s for s in read_json(index)["skills"] if s["name"] == "bug-hunt")["aliases"]
