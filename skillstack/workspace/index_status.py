"""A comparison of the stored index with the files on disk. It does not refresh the index."""

from collections import Counter

from skillstack.files import Json
from skillstack.index.outline import Stored, records, stored_skills
from skillstack.store.catalog import Catalog, open_catalog
from skillstack.store.database import DamagedError
from skillstack.workspace.workspace import Workspace

CORPUS_STATUSES = ("ok", "conflict", "excluded")


def compare(workspace: Workspace) -> Json:
    """Return whether the index is missing, fresh or stale, and which skills have changed."""
    try:
        return _compare(workspace)
    except DamagedError:  # The damaged catalog has been deleted, so a second try reports it as missing.
        return _compare(workspace)


def _compare(workspace: Workspace) -> Json:
    library = open_catalog(workspace.library_path)
    parts = [(workspace.library_survey, library)]
    if workspace.project_survey.roots:
        parts.append((workspace.project_survey, open_catalog(workspace.project_path)))
    changes = [survey.changes_since(catalog) for survey, catalog in parts]
    catalogs = [catalog for _, catalog in parts if catalog]
    if not library:
        status = "missing"
    elif all(catalog.digest == survey.digest if catalog else not survey.found for survey, catalog in parts):
        status = "fresh"
    else:
        status = "stale"
    return {
        "status": status,
        "skills_indexed": counts([skill for catalog in catalogs for skill in stored_skills(catalog)])["skills_indexed"],
        "new": [path for part in changes for path in part.new],
        "changed": [path for part in changes for path in part.changed],
        "missing": [path for part in changes for path in part.missing],
        "added_roots": list(workspace.added_roots),
        "corpora": corpora(catalogs) | {"problems": workspace.overlays.problems},
    }


def counts(stored: list[Stored]) -> Json:
    """Return the numbers of skills, skills with issues and duplicate names. Links to one file count once."""
    skills = {skill.outline.real_path: skill.outline for skill in stored}.values()
    copies = Counter(outline.name for outline in skills)
    return {
        "skills_indexed": len(skills),
        "skills_with_issues": sum(1 for outline in skills if outline.has_issues),
        "duplicate_names": sum(1 for number in copies.values() if number > 1),
        "roots": dict(Counter(skill.root.path for skill in stored)),
    }


def corpora(catalogs: list[Catalog]) -> Json:
    """Return the status of each skill's corpus, the count for each status, and the pooled metrics."""
    skills = []
    for catalog in catalogs:
        keys = {skill.document: skill.outline.key for skill in stored_skills(catalog)}
        for document, record in {record.document: record for record in records(catalog)}.items():
            if verdict := catalog.meta["gate"]["verdicts"].get(keys[document]):
                skills.append({"name": record.name, "path": record.path, **verdict})
            elif fault := record.issue(frozenset({"corpus_ignored"})):
                skills.append({"name": record.name, "path": record.path, "status": "excluded", "reason": fault.message})
    gated = [catalog.meta["gate"]["metrics"] for catalog in catalogs if catalog.meta["gate"]["verdicts"]]
    return {
        "covered": len(skills),
        "statuses": {name: sum(skill["status"] == name for skill in skills) for name in CORPUS_STATUSES},
        "metrics": gated[0] if gated else None,
        "skills": skills,
    }
