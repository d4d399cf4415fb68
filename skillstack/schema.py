"""Check a document against one of the bundled JSON Schemas."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.errors import SkillstackError


@cache
def load(name: str) -> Any:
    return json.loads((files.bundled("schemas") / f"{name}.schema.json").read_bytes())


def validate(document: Any, name: str, source: Path | str, definition: str = "") -> None:
    # Imported here: most commands validate nothing, and it takes 80 ms.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    schema = load(name)
    if definition:
        schema = {"$defs": schema["$defs"], "$ref": f"#/$defs/{definition}"}
    error = best_match(Draft202012Validator(schema).iter_errors(document))
    if error:
        key = error.json_path.removeprefix("$").removeprefix(".")
        where = f"{source}: {key}" if key else source
        raise SkillstackError(
            f"invalid_{name}", f"{where}: {error.message[:300]}.", f"Mend it to fit {name}.schema.json."
        )
