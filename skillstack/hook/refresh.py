"""The hook's slower work: rebuilding a view during a prompt, and the full refresh in the background."""

from contextlib import suppress

from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.hook import freshness, journal
from skillstack.host_specs import SPECS, HostSpec
from skillstack.hosts.registry import HOSTS
from skillstack.index.build import Refreshed
from skillstack.project import Project
from skillstack.store import cache_files, writing
from skillstack.store.catalog import open_catalog
from skillstack.store.view import View, shared_folder
from skillstack.workspace import watch
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace


def workspace_as_indexed(cwd: str) -> Workspace | None:
    """Return a workspace that uses the saved library, or None before the first build.

    Only the project's own skills are read again.
    """
    workspace = Workspace(Project.at(cwd), forgiving=True)
    catalog = open_catalog(workspace.library_path)
    if not catalog:
        return None
    workspace.library = Refreshed(catalog)
    if saved := files.peek_settings(workspace.stack_path):  # Only a project's first prompt waits for its stack.
        workspace.stack_note = saved
    return workspace


def rebuild_view(spec: HostSpec, cwd: str) -> View | None:
    """Build, save and return a view for `cwd`, or return None before the first build.

    The folder whose view `cwd` may share is tried first, and then `cwd` itself.
    """
    for folder in dict.fromkeys([shared_folder(spec, cwd), cwd]):
        workspace = workspace_as_indexed(folder)
        if not workspace:
            break
        view = build_view(workspace, HOSTS[spec.name], workspace.profile, save=True)
        if view.serves(spec, cwd):
            return view
    return None


def refresh(host: str, cwd: str) -> bool:
    """Update the index, the stack and the view, and note what they were made from. Return False after a failure."""
    from skillstack.workspace import index_file

    try:
        with suppress(OSError):
            index_file.take_over_roots()
        workspace = Workspace(Project.at(cwd), forgiving=True)
        workspace.require_saved()
        # A read-only host folder and a newer index are reported elsewhere, and must not stop the next refresh.
        with suppress(OSError, SkillstackError):
            index_file.publish(workspace)
        in_folder = watch.of_folder(workspace, HOSTS[host])  # This also reads and saves the stack.
        with suppress(SkillstackError):
            rebuild_view(SPECS[host], cwd)
        writing.write_note(cache_files.checked(), watch.of_library(workspace))
        writing.write_note(cache_files.checked(host, cwd), in_folder)
    except Exception as error:
        journal.record_error(error, host, cwd)
        with suppress(OSError):
            if getattr(error, "code", "") == "cache_unwritable":
                freshness.back_off()
            else:
                freshness.note_failure(journal.cause_of(error))
        return False
    return True
