"""Real servers on loopback: in a thread, or as the command."""

import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn

from modiste import Shop
from modiste.server import ServerOptions, create_app


class Api(httpx.Client):
    def __init__(self, url, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=120, trust_env=False)
        self.address = url

    def ask(self, path, body=None, /, **fields):
        response = self.post(f"/v1/{path}", json=fields if body is None else body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def read(self, path, **parameters):
        response = self.get(f"/v1/{path}", params=parameters)
        assert response.is_success, response.text
        return response.json()

    def ids(self, path="recommend", /, **fields):
        return [pick["item_id"] for pick in self.ask(path, **fields)["items"]]

    def ended(self, job):
        return eventually(lambda: (found := self.read(job))["state"] not in ("running", "never") and found)


def eventually(look):
    deadline = time.monotonic() + 300  # only so that a failure ends
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def problem(response):
    """Its status, code and field."""
    assert response.headers["content-type"] == "application/problem+json"
    found = response.json()
    assert found["status"] == response.status_code and found["detail"]
    return found["status"], found["code"], found["field"]


@contextmanager
def in_a_thread(shop, **options):
    """An administrator's client. The server opens the shop anew, as another process would."""
    app = create_app(Shop(shop.folder, database_url=shop.database_url), ServerOptions(**options))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, key = f"http://127.0.0.1:{listener.getsockname()[1]}", shop.keys.create("admin").key
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Api(url, key) as api:
                yield api
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def as_a_command(folder, log):
    """The process, its address, and what it printed."""
    command = [sys.executable, "-m", "modiste", "serve", folder, "--port", "0"]
    with log.open("w") as file, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=file, text=True) as process:
        try:
            printed = ""
            while "#token=" not in printed:
                line = process.stdout.readline()
                assert line, log.read_text()
                printed += line
            yield process, re.search(r"(\S+)/#token=", printed)[1], printed
        finally:
            process.kill()
