"""The entry point that the hosts run: `python -m skillstack.hook --host NAME`."""
