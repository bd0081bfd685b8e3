"""A process for reading files, since a damaged one can crash or hang a native library.

Starting it takes a second, so it waits for the next file. It ends when its input closes, as it
does when its owner ends.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from latentia.errors import InputError

_Result = TypeVar("_Result")

_SECONDS = 120
_SECONDS_PER_BYTE = 1e-5
_SHARE_OF_MEMORY = 0.75
_LONG_SECONDS = 2  # beside so long a job, a new start is a small price for its memory

_waiting: dict[int, subprocess.Popen[bytes]] = {}  # by owner, as a fork must not share one
_is_apart = False


class UnreadableError(InputError):
    """A library failed on the file."""


def unreadable(name: str, cause: str) -> UnreadableError:
    return UnreadableError(
        f"{name} cannot be read: {cause}. Export it again without a password, or save it as CSV."
    )


def read_apart(read: Callable[[Path], _Result], path: Path, name: str) -> _Result:
    """`read(path)` in the reading process. Jobs that overlap get a process each."""
    if _is_apart:
        return read(path)
    seconds = _SECONDS + _SECONDS_PER_BYTE * path.stat().st_size
    process, reusable = _take_process(), False
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(pickle.dumps((read, path.absolute(), seconds)))
        process.stdin.flush()
        outcome, reusable = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise unreadable(name, "it is damaged, or too large for the memory") from error
    finally:
        if not reusable or _waiting.setdefault(os.getpid(), process) is not process:
            _stop(process)
    if isinstance(outcome, Exception):
        raise outcome
    return cast(_Result, outcome)


def _take_process() -> subprocess.Popen[bytes]:
    if process := _waiting.pop(os.getpid(), None):
        if process.poll() is None:
            return process
        _stop(process)
    # Unlike multiprocessing, this needs no `__main__` guard in the user's script.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:  # closes its pipes, and waits for it
        process.kill()


def serve() -> None:
    global _is_apart
    _is_apart = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the owner decides what Ctrl-C stops
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library may print
    _limit_memory()
    while True:
        try:
            read, path, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(seconds, exit=True)  # works even if the GIL is held
        pickle.dump(_attempt(read, path), results, pickle.HIGHEST_PROTOCOL)
        results.flush()
        faulthandler.cancel_dump_traceback_later()


def _attempt(read: Callable[[Path], Any], path: Path) -> tuple[Any, bool]:
    """The result or the error, and whether this process should read another file."""
    began = time.process_time()
    try:
        outcome = read(path)
    except MemoryError:
        raise
    except Exception as error:
        if isinstance(error, UnreadableError):
            return error, False  # the library may have been left in a bad state
        if not isinstance(error, InputError):
            error.add_note(traceback.format_exc())
        outcome = error
    return outcome, time.process_time() - began < _LONG_SECONDS


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        memory = int(_SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
