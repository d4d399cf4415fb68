import pytest
from machine import write

from skillstack.index.technologies.detection import read_stack


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("apps/web/package.json", '\ufeff{"devDependencies": {"react": "1"}}', {"javascript", "react"}),
        (
            "pyproject.toml",
            "[dependency-groups]\r\nweb = [\"Django>=5; os_name=='x'\"]\r\n",
            {"python", "django", "sql"},
        ),
        ("api/Requirements-dev.txt", "FastAPI[all]==1  # web\n-r other.txt\n", {"python", "fastapi"}),
        ("package.json", "{broken", {"javascript"}),
        ("src/main.rs", "", {"rust"}),
        ("node_modules/x/package.json", "{}", set()),
    ],
)
def test_the_stack_is_read_from_manifests_and_file_types(tmp_path, path, content, expected):
    write(tmp_path / path, content)
    assert set(read_stack(tmp_path).technologies) == expected


def test_a_manifest_is_found_behind_any_number_of_files(tmp_path):
    for number in range(2001):
        (tmp_path / f"a{number}.png").touch()
    write(tmp_path / "package.json", {"dependencies": {"react": "*"}})
    assert "react" in read_stack(tmp_path).technologies
