"""Handing the surveys' ssh sessions on to the task that leads the rehearsal.

Each task runs in a fork, and all forks inherit this pair of sockets. The sessions' descriptors wait in its queue, so
the kernel closes them when Ansible ends, however it ends. A session that is lost on the way only costs a new login.
"""

from __future__ import annotations

import json
import os
import resource
import socket
import time
from contextlib import suppress

from .ssh_session import Session

LINGER_SECONDS = 90  # for which a host's Python awaits its next program
_FRESH_SECONDS = 60  # well before that, and before a firewall forgets a silent connection
_MOST_SESSIONS = 200
# File descriptors in the task that leads. It inherits Ansible's, with the pipes of every fork.
_HELD_BY_ANSIBLE, _HELD_PER_FORK = 16, 4
_HELD_WHILE_STARTING, _HELD_WHILE_OPEN = 5, 2

_INLET, _OUTLET = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
_INLET.setblocking(False)
_OUTLET.setblocking(False)


def _spare_descriptors(forks: int) -> int:
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _HELD_BY_ANSIBLE - _HELD_PER_FORK * forks


def most_starting(forks: int) -> int:
    """How many sessions may start at once."""
    return max(1, min(forks, _spare_descriptors(forks) // _HELD_WHILE_STARTING))


def most_open(forks: int) -> int:
    """How many sessions may be left open beside those that start."""
    left = _spare_descriptors(forks) - _HELD_WHILE_STARTING * forks
    return max(0, min(_MOST_SESSIONS, left // _HELD_WHILE_OPEN))


def keep(session: Session, run: str, host: str) -> None:
    label = json.dumps([run, host, session.pid, time.time()]).encode()
    # Linux counts all of a user's queued descriptors against this limit. Half of it is left to ssh, which queues too.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft // 2, hard))
    with suppress(OSError):  # the queue is full
        socket.send_fds(_INLET, [label], [session.link.fileno(), session.log.fileno()])
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


class KeptSessions:
    def __init__(self) -> None:
        self._sessions: dict[str, tuple[Session, float]] = {}

    def receive(self, run: str) -> None:
        """Empties the queue. The sessions of other runs end."""
        with suppress(OSError):  # the queue is empty
            while True:
                label, descriptors = socket.recv_fds(_OUTLET, 65536, 2)[:2]
                its_run, host, pid, since = json.loads(label)
                if its_run == run and len(descriptors) == 2:
                    link, log = socket.socket(socket.AF_UNIX, fileno=descriptors[0]), os.fdopen(descriptors[1], "rb")
                    self._sessions[host] = Session(link, log, pid), since
                else:
                    for descriptor in descriptors:
                        os.close(descriptor)

    def take(self, host: str) -> Session | None:
        """It may have ended, but it is not so old that it would hang."""
        session, since = self._sessions.pop(host, (None, 0.0))
        if session and time.time() - since > _FRESH_SECONDS:
            session.let_go()
            return None
        return session
