"""A simple hook for comparison. On each prompt, it loads the tokenised skills and ranks them with rank-bm25."""

import json
import re
import sys
from pathlib import Path

from rank_bm25 import BM25Okapi


def tokens(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())


def prepare(root: Path, store: Path) -> None:
    """Write the tokens of every skill under `root` to the file `store`."""
    documents = {path.parent.name: tokens(path.read_text(encoding="utf-8")) for path in root.glob("*/SKILL.md")}
    store.write_text(json.dumps(documents), encoding="utf-8")


if __name__ == "__main__":
    stored = json.loads(Path(sys.argv[1]).read_bytes())
    best = BM25Okapi(list(stored.values())).get_top_n(tokens(json.load(sys.stdin)["prompt"]), list(stored), 1)
    print(json.dumps({"hookSpecificOutput": {"additionalContext": f"/{best[0]}:"}}))
