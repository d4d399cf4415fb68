"""The code that refits the models, on a part of the project's own data.

The tests import the trainers themselves. Else each test process would load scikit-learn, and be slower to fork.
"""

import pytest
from data import Data, read_skills

from skillstack.language import kinds

OWN = Data.load(None)


def said_in(projects, word, kind):
    return [{"prompt": f"{word} the thing {n}", "want": [kind], "project": name} for name in projects for n in range(9)]


def test_a_word_gets_a_weight_only_if_three_projects_use_it():
    import prompt_kinds

    real = said_in("abc", "frobnicate", "commit") + said_in("ab", "zugzwang", "review")
    model = prompt_kinds.PromptKinds(Data(OWN.written_prompts[::25], [], [], [], real_prompts=real)).model()
    assert model["word frobnic"]["commit"] > 0
    assert not [name for name in model if "zugz" in name or "wang" in name]


def test_a_skills_kinds_are_learned_from_the_labels():
    from skill_kinds import SkillKinds

    data = Data([], [], OWN.skills[:400:2], [])
    model = SkillKinds(data, read_skills(data.skills)).model()
    assert model["kind in the description"]["*"] > 0


def test_the_gate_is_learned_from_the_labels():
    import gate

    skills = [skill for skill in OWN.skills if skill["set"] == "own set"]
    examples = list(gate.examples(Data([], [], skills, OWN.own_set_prompts[::3]), read_skills(skills)))
    assert gate.model(examples)["alone"].keys() == kinds.model("gate")["alone"].keys()
    assert gate.model(examples)["alone"]["score"] > 0
    for example in examples:
        example.is_right = not example.is_right
    assert gate.model(examples)["alone"]["score"] < 0


@pytest.mark.parametrize("rows", [OWN.written_prompts, OWN.skills], ids=["prompts", "skills"])
def test_every_label_is_a_kind_of_work(rows):
    labels = {kind for row in rows for key in ("want", "ok", "for", "near") for kind in row.get(key, ())}
    assert labels == set(kinds.all_kinds())
