import gc

gc.disable()  # The process lives for milliseconds.

from skillstack.hook.main import main  # noqa: E402

main()
