"""Real kills, full disks and lost connections."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import make_url

from modiste import Shop

on_sqlite = pytest.mark.parametrize("database_url", [None])
on_unix = pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")

_SIGNALLING = """
import os, re, signal, sys
from sqlalchemy import Engine, event
from modiste.cli import main

moment, number = sys.argv.pop(1), int(sys.argv.pop(1))

def signal_if(deed):
    global moment
    if moment and re.search(moment, deed):
        moment = None
        os.kill(os.getpid(), number)

event.listen(Engine, "after_cursor_execute", lambda _, __, statement, *___: signal_if(statement))
sys.addaudithook(lambda deed, given: deed == "open" and signal_if(f"{given[0]} {given[1]}"))
main()
"""


def signalled(shop, moment, number, command, *arguments):
    """A command that gets a signal once it has run a statement, or opens a `path mode`, that matches `moment`."""
    line = [sys.executable, "-c", _SIGNALLING, moment, str(int(number)), command, shop.folder, *arguments]
    return subprocess.Popen(line, env=os.environ | {"MODISTE_DATABASE_URL": shop.database_url or ""})


@contextmanager
def no_file_over(size):
    """Writes fail as on a full disk, with no need for root. Python ignores the signal that comes with that."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


class Relay:
    """A way to the tests' PostgreSQL that can be cut, as when it restarts."""

    def __init__(self, url):
        self._target, self._open, self._away = make_url(url), [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        relayed = self._target.set(host="127.0.0.1", port=self._listener.getsockname()[1])
        self.url = relayed.render_as_string(hide_password=False)
        threading.Thread(target=self._accept, daemon=True).start()

    @contextmanager
    def cut(self):
        self._away = True
        while self._open:
            _end(self._open.pop())
        try:
            yield
        finally:
            self._away = False

    def close(self):
        with self.cut():
            _end(self._listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection((self._target.host, self._target.port or 5432))
                self._open += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while (data := source.recv(65_536)) and not self._away:
                target.sendall(data)
        _end(source)
        _end(target)


def _end(connection):
    with suppress(OSError), connection:
        connection.shutdown(socket.SHUT_RDWR)


def listed(shop):
    """As a process that has just started answers."""
    with Shop(shop.folder, database_url=shop.database_url) as fresh:
        return [pick.item_id for pick in fresh.recommend(user="u1")], fresh.loaded_model()


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
