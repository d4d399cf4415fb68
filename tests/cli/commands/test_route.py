def test_the_execution_mode_is_asked_for_when_omitted(library):
    assert library.json("route", "--query=plot a chart")["elicitation"] == "execution_mode_direct_or_durable"
    assert library.json("route", "plot a chart", "--execution-mode", "durable")["elicitation"] is None
    assert "execution" not in library.run("route", "--help").out
