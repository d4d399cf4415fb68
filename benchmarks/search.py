"""Score `search` on model-written, model-labelled queries.

Usage: python benchmarks/search.py FOLDER_OF_SKILLS [FILE_OF_QUERIES]

The labels in search_queries.jsonl name skills of 902 public ones, which are not part of this project. Search is tuned
on those queries, so they show a regression but flatter it. A fair measure needs a file of new ones.

A query counts if its first result is one of its `right` skills, or if it has none and finds nothing.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from skillstack.cli import options
from skillstack.workspace.search.query import Search

QUERIES = Path(__file__).parent / "search_queries.jsonl"


def main(folder: Path, queries: Path = QUERIES) -> None:
    search = Search(options.open_workspace(None, roots=[folder]))
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for line in queries.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        found = search.run(row["query"], 3)
        names = [result["name"] for result in found["results"]]
        if names:
            first_folder = Path(found["results"][0]["path"]).parent.name
            is_right = names[0] in row["right"] or first_folder in row["right"]
        else:
            is_right = not row["right"]
        outcomes[row["sort"]].append(is_right)
        outcomes["all"].append(is_right)
        if not is_right:
            print(f"Missed {row['query']!r}: {names} {found['corrections']}")
    for sort, results in sorted(outcomes.items()):
        print(f"{sort:10} {sum(results)}/{len(results)}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
