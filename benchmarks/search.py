"""Score `search` on the model-written, model-labelled queries in search_queries.jsonl.

Usage: python benchmarks/search.py FOLDER_OF_SKILLS

The labels name skills of 902 public ones, which are not part of this project.

A query counts if its first result is one of its `right` skills, or if it has none and finds nothing. Search is tuned
on the even lines only, so only their misses are printed. The odd lines are the fair measure.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from skillstack.cli import options
from skillstack.workspace.search.query import Search

QUERIES = Path(__file__).parent / "search_queries.jsonl"


def main(folder: Path) -> None:
    workspace = options.open_workspace(None, roots=[folder])
    search = Search(workspace)
    outcomes: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for number, line in enumerate(QUERIES.read_text(encoding="utf-8").splitlines(), 1):
        row = json.loads(line)
        found = search.run(row["query"], 3)
        names = [result["name"] for result in found["results"]]
        is_right = names[0] in row["right"] if names else not row["right"]
        half = "odd" if number % 2 else "even"
        for sort in (row["sort"], "all"):
            outcomes[sort, half].append(is_right)
            outcomes[sort, "both"].append(is_right)
        if half == "even" and not is_right:
            print(f"Missed {row['query']!r}: {names} {found['corrections']}")
    for sort in sorted({sort for sort, _ in outcomes}):
        cells = [f"{half} {sum(outcomes[sort, half])}/{len(outcomes[sort, half])}" for half in ("even", "odd", "both")]
        print(f"{sort:10}", *(f"{cell:12}" for cell in cells))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
