"""The entry point. It imports nothing slow until Ctrl-C is sure to end the command cleanly."""

import atexit
import gc
import os
import signal
from types import FrameType


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Stop at once inside an import, where libraries swallow KeyboardInterrupt or crash on it."""
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os.write(2, b"Interrupted.\n")
            os._exit(130)
        frame = frame.f_back
    raise KeyboardInterrupt


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    # Imports make a million objects that live to the end, and searching them for cycles is slow.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from fgsm_repro import cli

    cli.main()


if __name__ == "__main__":
    main()
