import shutil
import sys
from pathlib import Path

from machine import write
from samples import PDF

import skillstack


def test_changed_code_needs_no_version_bump(ready):
    """Here the new code stems every word differently, so that an old catalog would match nothing."""
    copy = shutil.copytree(Path(skillstack.__file__).parent, ready.folder / "code" / "skillstack")
    shutil.copytree(Path(skillstack.__file__).parent.parent / "schemas", copy.parent / "schemas")
    command = f"cd {copy.parent} && {sys.executable} -m skillstack.hook --host claude"
    # The refresh takes no path from its caller, so the copy starts its own.
    freshness = copy / "hook/freshness.py"
    write(freshness, freshness.read_text().replace('"-P", ', ""))
    for change in ("", "\n_stem = str.upper\n"):
        write(copy / "language/tokens.py", (copy / "language/tokens.py").read_text() + change)
        ready.hook(PDF, command=command)
        ready.wait_for_refresh()
        assert "/pdf-tools" in ready.hook(PDF, command=command)
