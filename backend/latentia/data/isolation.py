"""Native readers run in a process of their own, since a damaged file can crash or hang them."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from latentia.data.reading import Reading
from latentia.data.table import Table
from latentia.data.wording import quote
from latentia.errors import InputError

Reader = Callable[[Path, str, Reading], Table]

_SECONDS = 120
_SECONDS_PER_BYTE = 1e-5
_SHARE_OF_MEMORY = 0.75


def read_apart(reader: Reader, path: Path, name: str, reading: Reading) -> Table:
    # Unlike multiprocessing, this needs no `__main__` guard in the user's script.
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((reader, path, name, reading)),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            capture_output=True,
            check=True,
            timeout=_SECONDS + _SECONDS_PER_BYTE * path.stat().st_size,
        )
    except subprocess.SubprocessError as error:
        raise _unreadable(name, "it is damaged, or too large for the memory") from error
    outcome: Table | InputError = pickle.loads(answer.stdout)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _unreadable(name: str, cause: str) -> InputError:
    return InputError(
        f"{name} cannot be read: {cause}. Export it again without a password, or save it as CSV."
    )


def _serve() -> None:
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library may print
    reader, path, name, reading = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":
        import resource

        memory = int(_SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        outcome = reader(path, name, reading)
    except InputError as error:
        outcome = error
    except MemoryError:
        raise
    except Exception as error:  # each library fails in ways of its own
        outcome = _unreadable(
            name, f"it is damaged, locked or too large ({quote(str(error), 100)})"
        )
    with results:
        pickle.dump(outcome, results, pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    _serve()
