"""A real Ray cluster of two nodes, which listens and connects on loopback only."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

SECONDS_TO_START = 120
ENVIRONMENT = {
    "RAY_AUTH_MODE": "token",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "",  # with statistics off, the head still reports that they are off
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # else 127.0.0.1 is swapped for the address that routes to 8.8.8.8
    "RAY_health_check_initial_delay_ms": "0",  # to see sooner that a node has died
    "RAY_health_check_period_ms": "500",
}
# The switch for clusters also forbids a second node, so it is lifted for the command alone, with the address fixed.
RAY = """
from ray._private import ray_constants, services
from ray.scripts.scripts import main
services.node_ip_address_from_perspective = lambda address=None: "127.0.0.1"
ray_constants.ENABLE_RAY_CLUSTER = True
main()
"""


@dataclass(frozen=True)
class Cluster:
    address: str
    second_node: subprocess.Popen

    def kill_second_node(self):
        kill(self.second_node)


@pytest.fixture(scope="module")
def cluster():
    if not find_spec("ray"):
        pytest.skip("needs the ray extra")
    assert "ray" not in sys.modules or not sys.modules["ray"]._private.ray_constants.ENABLE_RAY_CLUSTER
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short: it is in the paths of sockets
        (home / "ray_bootstrap_config.yaml").write_text("{}")  # else the head asks the clouds' metadata services
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for name, value in (ENVIRONMENT | {"RAY_TMPDIR": str(home), "RAY_AUTH_TOKEN": secrets.token_hex()}).items():
            patch.setenv(name, value)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        stack.enter_context(node(home, "head", "--head", f"--port={port}", "--include-dashboard=false"))
        address = f"127.0.0.1:{port}"
        yield Cluster(address, stack.enter_context(node(home, "second", f"--address={address}")))


@contextmanager
def node(home, name, *options):
    small = ["--num-cpus=1", "--num-gpus=0", "--object-store-memory=100000000", "--include-log-monitor=false"]
    free_ports = ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
    command = [sys.executable, "-uc", RAY, "start", "--block", "--node-ip-address=127.0.0.1", *small, *free_ports]
    log, deadline = home / f"{name}.log", time.monotonic() + SECONDS_TO_START
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, *options],
            cwd=home,
            env=os.environ | {"HOME": str(home)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while "Ray runtime started" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield process
    finally:
        kill(process)


def kill(process):
    """The node's own processes. `ray stop` would end every cluster on the machine."""
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
