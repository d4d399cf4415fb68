from machine import APPLY


def test_graph(profiled):
    assert profiled.run("graph").out.splitlines()[:4] == [
        "orders-api",
        "├── write release notes",
        "│   └── release-notes",
        "│       └── plain-prose (make it read naturally)",
    ]
    profiled.run("profile", "--route", 'a"] --> x[<b>#=api-docs', *APPLY)
    assert '(["a#34;#93; --#62; x#91;#60;b#62;#35;"])' in profiled.run("graph", "--mermaid").out
