"""The slower work behind a prompt: remaking a view at once, and the whole refresh in the background."""

import os
import sys
from contextlib import suppress

from skillstack.errors import SkillstackError
from skillstack.hook import freshness, journal
from skillstack.hosts import HOSTS
from skillstack.index.build import Refreshed
from skillstack.index.catalog import open_database
from skillstack.project import Project
from skillstack.workspace.view import View, current_view
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace


def workspace_as_indexed(cwd: str) -> Workspace | None:
    """With the project's own skills read now, and the user's as last indexed. None before the first build."""
    workspace = Workspace(Project.at(cwd))
    catalog = open_database(workspace.library_path)
    if not catalog:
        return None
    workspace.library = Refreshed(catalog)
    return workspace


def rebuild_view(host: str, cwd: str) -> View | None:
    workspace = workspace_as_indexed(cwd)
    return build_view(workspace, HOSTS[host], workspace.profile, save=True) if workspace else None


def refresh(host: str, cwd: str) -> None:
    from skillstack.workspace import export

    try:
        workspace = Workspace(Project.at(cwd))
        # A read-only host folder and a broken profile are reported elsewhere, and must not stop the next refresh.
        with suppress(OSError):
            export.publish(workspace)
        with suppress(SkillstackError):
            if not current_view(host, cwd):
                build_view(workspace, HOSTS[host], workspace.profile, save=True)
    except Exception as error:
        journal.record_error(error, host, cwd)
    else:
        with suppress(FileNotFoundError):
            os.unlink(freshness.claim_path())


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)
    refresh(*sys.argv[1:])
