"""client.py SERVER SCRIPT ARGUMENT…: has the server run the script, or else runs it afresh."""

import json
import os
import signal
import socket
import sys

DECLINED = b"-"
KILLED = "\nalqa: a job was killed, perhaps for lack of memory: free some, or run fewer at once"
"""On a line of its own, as the job's progress bar leaves its line open."""


def ask(path: str, command: list[str]) -> bytes:
    """The job's exit status, or nothing if its process died."""
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(path)
            socket.send_fds(server, [b"\n"], [0, 1, 2])
            request = {"command": command, "folder": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
            server.sendall(json.dumps(request).encode() + b"\n")
            return server.recv(16)
        except (FileNotFoundError, ConnectionError):
            return DECLINED


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    name, *command = sys.argv[1:]
    folder = os.environ.get("ALQA_WARM_SOCKETS")
    status = ask(f"{folder}/{name}", command) if folder else DECLINED
    if status == DECLINED:
        os.execv(sys.executable, [sys.executable, *command])
    sys.exit(int(status) if status else KILLED)
