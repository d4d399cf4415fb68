from samples import PDF


def test_the_log_is_off_by_default(ready):
    assert ready.hook(PDF)
    assert not (ready.cache / "hook.log").exists()
