"""Manifests, as people really write and save them."""

import pytest
from machine import write

from skillstack.index.technologies.manifests import packages

MAVEN = """<?xml version="1.0" encoding="UTF-8"?><project xmlns="http://maven.apache.org/POM/4.0.0"><dependencies>
<!-- <dependency><groupId>old</groupId></dependency> -->
<dependency><groupId>org.kept</groupId><artifactId>core</artifactId></dependency></dependencies></project>"""
GO = """module example.com/app
require example.com/one v1.10.9 // pinned
require (
    example.com/two v1.0.0
    example.com/theirs v1.0.0 // indirect
    // example.com/old v1.0.0
)
exclude (
    example.com/bad v1.0.0
)
"""


@pytest.mark.parametrize(
    ("name", "content", "listed"),
    [
        ("pom.xml", MAVEN, ["org.kept", "core"]),
        ("go.mod", GO, ["example.com/one", "example.com/two"]),
        ("a.csproj", '<Project><PackageReference Version="8" Include="Npgsql" /></Project>', ["npgsql"]),
        ("a.csproj", '<Project><PackageReference Include="Npgsql" /></Project>'.encode("utf-16"), ["npgsql"]),
        ("build.gradle", "// implementation 'org.old:a'\nimplementation 'org.kept:b'", ["org.kept:b"]),
        ("libs.versions.toml", '[libraries]\nweb = {module = "org.kept:web"}', ["org.kept:web"]),
        ("Cargo.toml", '[dependencies]\nweb = {package = "axum", version = "1"}', ["axum"]),
        ("requirements.txt", "# für alle\r\nDjango>=5 # größer\r\n".encode("cp1252"), ["django"]),
        ("requirements.txt", "Django\r\n".encode("utf-16"), ["django"]),
        ("requirements/base.txt", "\ufeffflask", ["flask"]),
        ("pubspec.yaml", "dependencies:\n  flutter:\n  # old:\n", ["flutter"]),
        ("mix.exs", '# {:old, "1"},\n{:phoenix, "1"}', ["phoenix"]),
        ("package.json", "{", []),
    ],
)
def test_packages(tmp_path, name, content, listed):
    assert packages(write(tmp_path / name, content), tmp_path) == listed


def test_included_requirements_count_only_inside_the_project(tmp_path):
    write(tmp_path / "outside.txt", "flask")
    write(tmp_path / "app/deps/web.in", "django\n-r ../requirements.txt")
    top = write(tmp_path / "app/requirements.txt", "-r deps/web.in\n-r ../outside.txt")
    assert packages(top, tmp_path / "app") == ["django"]
