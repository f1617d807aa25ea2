"""Local jobs start as forks of a process that has done their imports, which take seconds.

That process does no job's work, so a job shares no state with another, and a job drops the alqa
that it inherits if any file of that has changed. `server.py` and `client.py` are programs.
"""

import atexit
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

HERE = Path(__file__).parent
SOCKETS = "ALQA_WARM_SOCKETS"
"""Their folder. The client reads it too."""
KINDS = ("tables", "models")
LONGEST_PATH = 100
QUIET = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
SERVERS: list[subprocess.Popen] = []
"""Each ends when its standard input does, and so with this process."""


def is_wanted() -> bool:
    """Only Linux forks these libraries safely. Elsewhere jobs start afresh, as on a cluster."""
    return sys.platform == "linux" and not os.environ.get("ALQA_COLD_START")


def start(with_models: bool) -> None:
    if not is_wanted() or SOCKETS in os.environ:
        return
    folder = Path(mkdtemp(prefix="alqa-"))  # which only this user can enter
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if len(os.fsencode(folder / max(KINDS, key=len))) > LONGEST_PATH:
        return
    with ExitStack() as stack:
        numbers = []
        for name in KINDS[: 1 + with_models]:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(str(folder / name))
            listener.listen(socket.SOMAXCONN)
            numbers.append(listener.fileno())
        SERVERS.append(
            subprocess.Popen(
                [sys.executable, "-P", str(HERE / "server.py"), *map(str, numbers)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=numbers,
                env=os.environ | variables(),
            )
        )
    os.environ[SOCKETS] = str(folder)


def variables() -> dict[str, str]:
    """What a job's environment needs: this same alqa, and libraries that keep quiet."""
    path = os.pathsep.join(filter(None, [str(HERE.parents[3]), os.environ.get("PYTHONPATH")]))
    quiet = {name: value for name, value in QUIET.items() if name not in os.environ}
    return quiet | {"PYTHONPATH": path}


def python(imports_torch: bool) -> list[str]:
    """What stands for `python` in front of a job's script."""
    return [sys.executable, "-I", "-S", str(HERE / "client.py"), KINDS[imports_torch]]
