"""A stray script does not make its language the project's."""

import pytest
from machine import write

from skillstack.index.technologies.detection import read_stack


@pytest.mark.parametrize(("python_files", "has_ruby"), [(19, True), (20, False)])
def test_a_language_needs_one_file_in_twenty(tmp_path, python_files, has_ruby):
    for name in ["script.rb", *(f"module_{number}.py" for number in range(python_files))]:
        write(tmp_path / name, "")
    found = read_stack(tmp_path).technologies
    assert ("python" in found, "ruby" in found) == (True, has_ruby)
