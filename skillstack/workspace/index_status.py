"""How the stored index compares with the disk, without refreshing it."""

from collections import Counter

from skillstack.files import Json
from skillstack.index import build
from skillstack.store.catalog import Catalog
from skillstack.store.database import DamagedError
from skillstack.workspace.workspace import Workspace

CORPUS_STATUSES = ("ok", "conflict", "excluded")


def compare(workspace: Workspace) -> Json:
    try:
        return _compare(workspace)
    except DamagedError:  # The file is gone now, which is a state like any other.
        return _compare(workspace)


def _compare(workspace: Workspace) -> Json:
    library = Catalog.open(workspace.library_path)
    parts = [(workspace.library_survey, library)]
    if workspace.project_survey.roots:
        parts.append((workspace.project_survey, Catalog.open(workspace.project_path)))
    changes = [survey.changes_since(catalog) for survey, catalog in parts]
    catalogs = [catalog for _, catalog in parts if catalog]
    is_fresh = all(catalog.digest == survey.digest if catalog else not survey.found for survey, catalog in parts)
    return {
        "status": "missing" if not library else "fresh" if is_fresh else "stale",
        "skills_indexed": counts(catalogs)["skills_indexed"],
        **{kind: [path for part in changes for path in vars(part)[kind]] for kind in ("new", "changed", "missing")},
        "added_roots": list(workspace.added_roots),
        "corpora": corpora(catalogs) | {"problems": workspace.overlays.problems},
    }


def counts(catalogs: list[Catalog]) -> Json:
    """Links to one file count once."""
    outlines = [outline for catalog in catalogs for outline in catalog.outlines()]
    skills = {real_path: (name, issues) for _, real_path, name, issues in outlines}.values()
    return {
        "skills_indexed": len(skills),
        "skills_with_issues": sum(bool(issues) for _, issues in skills),
        "duplicate_names": sum(copies > 1 for copies in Counter(name for name, _ in skills).values()),
        "roots": dict(Counter(root for root, *_ in outlines)),
    }


def corpora(catalogs: list[Catalog]) -> Json:
    skills = []
    for catalog in catalogs:
        for document, record in {record.document: record for record in build.records(catalog)}.items():
            if verdict := catalog.meta["corpora"].get(str(document)):
                skills.append({"name": record.name, "path": record.path, **verdict})
            elif fault := record.issue(frozenset({"corpus_ignored"})):
                skills.append({"name": record.name, "path": record.path, "status": "excluded", "reason": fault.message})
    gated = [catalog.meta["gate"]["metrics"] for catalog in catalogs if catalog.meta["corpora"]]
    return {
        "covered": len(skills),
        "statuses": {name: sum(skill["status"] == name for skill in skills) for name in CORPUS_STATUSES},
        "metrics": gated[0] if gated else None,
        "skills": skills,
    }
