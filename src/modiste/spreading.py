"""Running one job over many tasks, here or on a Ray cluster."""

import io
import logging
import os
import pickle
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from importlib.util import find_spec
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import urlsplit

from modiste.errors import BadValueError, MissingExtraError, ModisteError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

SECONDS_TO_CONNECT = 5
TASKS_A_WORKER = 2  # one runs while the next one travels

_connecting = threading.RLock()  # Ray keeps one connection to a process


@contextmanager
def spread(
    job: Callable[[Task], Outcome], ray: str | None, *, threads: int | None = None, gpu: bool = False
) -> Iterator[Callable[[Iterable[Task]], Iterator[Outcome]]]:
    """Gives a function that maps `job` over tasks, lazily and in order: in this process, or on the cluster at `ray`.

    A worker is to its node what this process is to this machine: the job uses all its cores, or `threads` of them.
    The job travels once with all that it holds. It must read no file, and a task may run twice if a worker dies.
    """
    if ray is None:
        yield partial(map, job)
        return
    with _connected(ray):
        yield _Cluster(job, threads, gpu).map


def check_cluster(address: str | None) -> None:
    """Quick, where Ray itself tries a dead address for minutes."""
    if address is None:
        return
    if not find_spec("ray"):
        raise MissingExtraError("ray", "Working on a cluster")
    try:
        parts = urlsplit(f"//{address}")
        if parts.netloc != address or not parts.hostname or not parts.port:
            raise ValueError(address)
        with socket.create_connection((parts.hostname, parts.port), SECONDS_TO_CONNECT) as connection:
            if not _may_be_ray(connection):
                raise OSError("another kind of server does")
    except ValueError:
        raise BadValueError("ray", f"{address!r} must be the head node's HOST:PORT, such as head:6379.") from None
    except OSError as error:
        cure = "Give the address that `ray start --head` printed."
        raise BadValueError("ray", f"no cluster answers at {address} ({error}). {cure}") from error


def _may_be_ray(connection: socket.socket) -> bool:
    """A head node speaks HTTP/2, whose first frame is of type 4. The dashboard, a likely mistake, does not."""
    if os.environ.get("RAY_USE_TLS", "").lower() in ("1", "true"):
        return True
    connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
    return connection.recv(4)[3:] == b"\x04"


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """For no longer than the work takes, since Ray ends a connected process when its cluster goes away."""
    check_cluster(address)
    import ray

    with _connecting:
        if ray.is_initialized():  # by the caller's own program
            yield
            return
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except ray.exceptions.AuthenticationError as error:
            cure = "Set RAY_AUTH_TOKEN to what `ray get-auth-token` prints on the head node."
            raise BadValueError("ray", f"the cluster at {address} needs its token. {cure}") from error
        except (ConnectionError, RuntimeError) as error:
            cure = f"This machine must be one of its nodes: ray start --address {address} --num-cpus 0"
            raise BadValueError("ray", f"cannot join a cluster at {address} ({error}). {cure}") from error
        try:
            yield
        finally:
            ray.shutdown()


class _Cluster:
    def __init__(self, job: Callable[[Any], Any], threads: int | None, gpu: bool) -> None:
        import ray

        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
        if not nodes:
            raise BadValueError("ray", "no node of the cluster offers a core. Add one with: ray start --address ...")
        on_gpus = [node for node in nodes if gpu and node.get("GPU", 0) >= 1]
        shares = [node["CPU"] / node["GPU"] for node in on_gpus] or [node["CPU"] for node in nodes]
        cores = max(1, int(min(*shares, threads or shares[0])))
        workers = sum(node["GPU"] for node in on_gpus) or sum(node["CPU"] // cores for node in nodes)
        self._tasks_ahead = TASKS_A_WORKER * int(workers)
        self._job = ray.put(_packed(job))
        # Ray sets OpenMP's threads by itself. It also runs a task again, up to three times, if its worker dies.
        environment = {"env_vars": {"NUMBA_NUM_THREADS": str(cores)}}
        self._run = ray.remote(num_cpus=cores, num_gpus=int(bool(on_gpus)), runtime_env=environment)(_run)

    def map(self, tasks: Iterable[Any]) -> Iterator[Any]:
        import ray

        sent = (self._run.remote([self._job], task) for task in tasks)  # Ray leaves a reference in a list unfetched
        waiting = deque(islice(sent, self._tasks_ahead))
        while waiting:
            try:
                outcome = ray.get(waiting.popleft())
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                cure = "Each node needs this version of modiste, its extras, and as much memory as a run here does."
                raise BadValueError("ray", f"the cluster could not finish a task ({cause}). {cure}") from error
            if isinstance(outcome, _Refusal):
                raise outcome.args[0]
            waiting.extend(islice(sent, 1))
            yield outcome


class _Refusal(Exception):
    """Carries a user's error home as it is. Ray would put a traceback in its message."""


def _run(job: list[Any], task: Any) -> Any:
    try:
        return _unpacked(job[0])(task)
    except ModisteError as error:
        return _Refusal(error)


@lru_cache(maxsize=1)
def _unpacked(reference: Any) -> Callable[[Any], Any]:
    import ray

    return pickle.loads(ray.get(reference))


def _packed(job: Callable[[Any], Any]) -> bytes:
    """Arrays that Ray packs itself arrive read-only, and every kernel would be compiled again for those."""
    _WithoutCaches(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(job)
    return file.getvalue()


class _WithoutCaches(pickle.Pickler):
    """A cached property is quicker made again than sent, and may hold what cannot travel."""

    def reducer_override(self, thing: Any) -> Any:
        kind = type(thing)
        if not kind.__module__.startswith("modiste.") or not hasattr(thing, "__dict__") or isinstance(thing, type):
            return NotImplemented
        recipe = list(thing.__reduce_ex__(pickle.HIGHEST_PROTOCOL))  # how to make it, from what, and then its state
        if len(recipe) > 2 and isinstance(state := recipe[2], dict):
            recipe[2] = {name: state[name] for name in state if not isinstance(getattr(kind, name, 0), cached_property)}
        return tuple(recipe)
