"""Look at the cache, and bring it to a known state."""

import time

from samples import PDF

from skillstack.host_specs import SPECS
from skillstack.store.view import current_view


def has_view(machine, host="claude", cwd=None):
    return bool(current_view(SPECS[host], str(cwd or machine.project)))


def warm(machine, host="claude", cwd=None):
    time.sleep(0.03)  # A file that was written this instant counts as changing.
    assert "pdf-tools" in machine.hook(PDF, host, cwd)
    machine.wait_for_refresh()
    assert has_view(machine, host, cwd)
