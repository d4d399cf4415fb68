"""Bring one catalog up to date with its roots, reading only the skills that changed."""

from contextlib import nullcontext
from dataclasses import dataclass

from skillstack.index.survey import Progress, Survey
from skillstack.store import writing
from skillstack.store.catalog import Catalog, open_catalog
from skillstack.store.database import DamagedError


@dataclass
class Refreshed:
    """An up-to-date catalog, and how many skills had to be parsed and calibrated for it."""

    catalog: Catalog
    parsed: int = 0
    calibrated: int = 0


def refresh(path: str, survey: Survey, *, save: bool, progress: Progress = iter) -> Refreshed:
    """Return the catalog at `path`, first updating it if it is damaged or does not match the survey."""

    def built_from(previous: Catalog | None) -> Refreshed:
        from skillstack.index.update import Update

        update = Update(survey, previous)
        return Refreshed(update.run(path, save, progress), update.parsed, update.calibrated)

    def current() -> Refreshed | None:
        catalog = open_catalog(path)
        if not catalog or catalog.digest != survey.digest:
            return None
        if catalog.base is catalog:  # A patched catalog has other ids than a new one, so it cannot be swapped.
            catalog.remake = lambda: built_from(None).catalog
        return Refreshed(catalog)

    if fresh := current():
        return fresh
    with writing.build_lock(path) if save else nullcontext():
        try:
            # Another process may have built it while this one waited for the lock.
            return current() or built_from(open_catalog(path))
        except DamagedError:
            return built_from(None)
