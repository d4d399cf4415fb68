import pytest
from machine import add_skill, write


@pytest.fixture
def ranked(machine):
    """Return a function that installs skills, given by name, and returns the names that a query finds."""

    def rank(query, skills):
        for name, description in skills.items():
            add_skill(machine.claude_skills, name, description)
        return [result["name"] for result in machine.json("search", query)["results"]]

    return rank


def test_having_all_topics_beats_saying_one_often(ranked):
    skills = {
        "notion-database": "Query a Notion database: database views, database rows and database filters.",
        "speed": "Profile and optimize performance: find bottlenecks in slow code.",
        "tuner": "Improve the performance of a query in a SQL database.",
    }
    assert ranked("slow database query", skills)[0] == "tuner"


def test_words_that_stand_together_beat_scattered_ones(ranked):
    skills = {"alpha": "Trim the sail, and check the mast.", "beta": "Check the sail, and trim the mast."}
    assert ranked("trim mast", skills) == ["beta", "alpha"]


def test_what_a_description_starts_with_counts_for_more(ranked):
    others = "ropes, knots, sails, masts, keels, decks, flags, oars, nets"
    skills = {"alpha": f"About {others}, anchors.", "beta": f"About anchors, {others}."}
    assert ranked("anchors", skills) == ["beta", "alpha"]


def test_a_general_skill_comes_first_unless_the_search_names_the_stack(ranked):
    skills = {"django-caching": "Caching in Django.", "simple-caching": "Caching in general."}
    assert ranked("caching", skills)[0] == "simple-caching"
    assert ranked("django caching", {})[0] == "django-caching"


def test_a_name_that_is_typed_apart_is_found(ranked):
    assert ranked("dynamo db", {"dynamodb": "Design keys.", "db-tips": "Tips for any db."})[0] == "dynamodb"


def test_a_language_with_punctuation_in_its_name_is_found(ranked):
    skills = {"cpp-testing": "Write unit tests.", "csharp-testing": "Write unit tests.", "testing": "Write unit tests."}
    assert ranked("c# unit tests", skills)[0] == "csharp-testing"
    assert ranked("c++ unit tests", {})[0] == "cpp-testing"


def test_a_subject_is_found_beside_unknown_words_and_a_common_verb_is_not(ranked):
    skills = {"invoices": "Chase an invoice.", "organize": "Organize things."}
    assert ranked("grumpy invoices", skills) == ["invoices"]
    assert ranked("organize the garage", {}) == []


def test_a_symptom_finds_the_skill_for_its_kind_of_work(ranked):
    skills = {"bug-hunt": "Debug a failure systematically: reproduce the bug, find its root cause, then fix it."}
    assert ranked("no idea why it crashes", skills) == ["bug-hunt"]


def test_a_skill_for_a_named_technology_is_a_result_though_it_lacks_the_other_words(ranked):
    skills = {"react-hooks": "Write React components.", "vue-basics": "Write Vue components."}
    assert ranked("react suspense waterfalls hydration mismatch", skills) == ["react-hooks"]


def test_a_general_skill_for_the_kind_of_work_partly_serves_a_named_technology(ranked):
    skills = {
        "bug-hunt": "Debug a failure systematically: reproduce the bug, find its root cause, then fix it.",
        "python-logs": "Write logs in Python.",
    }
    assert ranked("debug python", skills) == ["bug-hunt", "python-logs"]


def test_a_goal_in_everyday_words_finds_a_skill_that_has_none_of_them(ranked):
    skills = {"runway": "Work out the burn rate and the runway from your cash.", "runner": "Run a script."}
    assert ranked("when do we run out of money", skills)[0] == "runway"
    assert ranked("we are going broke", {}) == ["runway"]
    assert ranked("the vase broke", {}) == []


def test_an_authors_triggers_find_a_skill_and_negative_triggers_rule_it_out(machine, ranked):
    add_skill(machine.claude_skills, "pdf-tools", "Merge PDF files.")
    signals = "triggers: [stamp the contract]\nnegative_triggers: [link to the PDF, tools]\n"
    (machine.claude_skills / "pdf-tools/SKILL.md").write_text(
        f"---\nname: pdf-tools\ndescription: Merge PDF files.\n{signals}---\n"
    )
    assert ranked("link to the PDF", {"viewer": "Show a PDF, or a link to it."}) == ["viewer"]
    assert ranked("stamp the contract for our landlord before friday", {}) == ["pdf-tools"]
    assert ranked("pdf-tools", {})[0] == "pdf-tools"


def test_an_authors_examples_find_a_skill_and_rule_it_out(machine, ranked):
    folder = add_skill(machine.claude_skills, "apiary", "Inspect an apiary for varroa mites.").parent
    times = ("before the swarm", "for the queen", "in spring")
    positive = [f"{verb} the hive {time}" for verb in ("open", "smoke", "weigh") for time in times]
    negative = ["query the hive metastore tables", "inspect apiary insurance paperwork"]
    write(folder / "evals/scenarios.json", {"skill": "apiary", "positive": positive, "negative": negative})
    assert ranked("smoke the hive for the queen", {}) == ["apiary"]
    assert ranked("inspect apiary insurance", {}) == []


def test_one_everyday_word_with_its_article_describes_no_subject(ranked):
    assert ranked("clean the house", {"home-network": "Plan a home network for a homelab, with a router."}) == []


def test_a_verb_is_not_taken_for_the_subject_of_the_same_name(ranked):
    assert ranked("book a flight", {"book-shelf": "Find a book or an ebook, and read the book."}) == []
    assert ranked("book", {}) == ["book-shelf"]


def test_words_that_a_skill_says_only_in_an_example_are_no_match(machine, ranked):
    add_skill(machine.claude_skills, "sagas", "Undo a transaction.", "Say you move two oars. The canoe sinks. " * 5)
    assert ranked("move canoe", {}) == []
    assert ranked("canoe", {}) == ["sagas"]


def test_a_word_is_not_taken_for_another_with_the_same_stem(ranked):
    skills = {"vpn": "Set up a VPN for remote access.", "audit": "Check that a page is accessible."}
    assert ranked("accessibility", skills) == ["audit"]
    assert ranked("remote access", {})[0] == "vpn"
