import os

from machine import add_skill, snapshot, write
from samples import BEES
from shells import SKILLSTACK, in_shell

from skillstack.store import writing


def test_clean_up_deletes_only_our_files(library):
    os.environ["SKILLSTACK_CACHE"] = str(folder := library.folder / "papers")
    for name in ("project-proposal-v2.docx", ".draft.tmp", "view-1", f"project-{'0' * 16}", "library-notes.lock"):
        os.utime(write(folder / name, "mine"), (0, 0))
    before = snapshot(folder)
    library.run("index", "build")
    assert before.items() <= snapshot(folder).items()


def test_many_projects_need_few_open_files_and_have_a_cap(machine, monkeypatch):
    add_skill(machine.claude_skills, "bees", BEES)
    for number in range(45):
        project = machine.folder / f"p{number}"
        (add_skill(project / ".claude/skills", f"s{number}", "Text").parents[3] / ".git").mkdir()
        machine.run("list", cwd=project)
    assert in_shell(f"ulimit -n 30; {SKILLSTACK} index build").returncode == 0
    monkeypatch.setitem(writing.KEPT, "project", 5)
    monkeypatch.setattr(writing, "LOCK_SECONDS", 0)
    machine.run("index", "build")
    assert len(list(machine.cache.glob("project*"))) == 10  # Each has a lock file.
