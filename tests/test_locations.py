import os

import platformdirs
from samples import PDF

from skillstack import locations


def test_a_relative_cache_is_one_folder(library):
    os.environ["SKILLSTACK_CACHE"] = "relative"
    library.hook(PDF)
    library.wait_for_refresh()
    assert "/pdf-tools" in library.hook(PDF)
    assert len(list(library.folder.rglob("relative"))) == 1


def test_the_cache_is_where_platformdirs_puts_it(machine):
    assert locations.cache() == platformdirs.user_cache_dir("skillstack", appauthor=False)
