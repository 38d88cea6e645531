import io
import itertools
import os
import shutil
import signal
import socket
import subprocess
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from modiste import ModisteError, Shop, spreading
from modiste.cli import app
from modiste.engine import all_lists
from modiste.errors import BadFileError, BadValueError, MissingExtraError
from modiste.images import open_photo
from modiste.model import photo_vectors
from modiste.spreading import spread
from tests.encoders.networks import needs_vision, save_network


def test_without_a_cluster_tasks_run_here_as_they_are_wanted():
    tasks = iter([1, 2, 3])
    with spread(lambda task: (task, os.getpid()), None) as run:
        assert next(run(tasks)) == (1, os.getpid())
    assert list(tasks) == [2, 3]


def test_without_the_extra_the_error_names_the_command(demo_shop, monkeypatch):
    monkeypatch.setattr(spreading, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"pip install '\.\[ray\]'"):
        demo_shop.recommend_all(ray="127.0.0.1:1")


@pytest.mark.parametrize("verb", ["train", "tune", "recommend_all"])
def test_a_wrong_address_is_refused_before_any_work(own_shop, monkeypatch, verb):
    monkeypatch.setattr(spreading, "find_spec", lambda name: True)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ModisteError, match="no cluster answers at"):
            getattr(own_shop, verb)(ray=f"127.0.0.1:{deaf.getsockname()[1]}")
    for address in ("", "auto", "local", "127.0.0.1", "127.0.0.1:port", "ray://127.0.0.1:10001"):
        with pytest.raises(ModisteError, match="HOST:PORT"):
            getattr(own_shop, verb)(ray=address)


def test_the_port_of_a_web_server_is_refused(monkeypatch):
    monkeypatch.setattr(spreading, "find_spec", lambda name: True)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as dashboard:
        threading.Thread(target=dashboard.handle_request).start()
        with pytest.raises(BadValueError, match="another kind of server"):
            spreading.check_cluster(f"127.0.0.1:{dashboard.server_port}")


def test_lists_are_the_same(cluster, own_shop, monkeypatch):
    monkeypatch.setattr(all_lists, "SHOPPERS_A_TASK", 40)
    own_shop.outfits(text="a wedding")  # fills caches that cannot travel
    command = ["recommend-all", str(own_shop.folder), "--max-price", "100"]
    here, there = (
        pl.read_csv(io.StringIO(CliRunner().invoke(app, command + more, catch_exceptions=False).stdout))
        for more in ([], ["--ray", cluster.address])
    )
    assert len(here) > 1_000
    assert_frame_equal(there, here, rel_tol=1e-5, abs_tol=1e-5)  # BLAS rounds by its number of threads


def test_a_job_is_unpacked_once_by_each_worker(cluster):
    with spread(partial(next, itertools.count()), cluster.address) as run:
        counts = [*run(range(10)), *run(range(10))]
    assert len(counts) == 20 and counts.count(0) <= 2


def test_a_killed_worker_loses_no_task_and_errors_come_home(cluster, tmp_path):
    dying_once = f"mkdir '{tmp_path}/died' 2>/dev/null && kill -9 $PPID; echo 2"  # its parent is the worker
    with spread(subprocess.getoutput, cluster.address) as run:
        assert list(run(["echo 1", dying_once, "echo 3"])) == ["1", "2", "3"]
        assert (tmp_path / "died").exists()
        with spread(open_photo, cluster.address) as opened, pytest.raises(BadFileError, match=r"^photo: cannot"):
            list(opened([b"not a photo"]))
        with pytest.raises(BadValueError, match=r"could not finish a task \(TypeError"):
            list(run([7]))


def test_tuning_is_the_same(cluster, own_shop):
    options = {"trials": 8, "together": 3, "keep": False, "holdout": 0.3, "settings": {"model": "fossil", "epochs": 2}}
    own_shop.configure(model="bpr-mf", epochs=2)
    here = own_shop.tune(**options)
    assert own_shop.tune(ray=cluster.address, progress=lambda *step: None, **options) == here
    assert len({trial.score for trial in here.trials}) > 4


def vectors_of(files, folder, encoder, **options):
    """The nodes run in another folder, so they cannot open this shop's relative paths."""
    with Shop(folder) as shop:
        shop.import_files(files.tables[0], photos=files.photos)
        min(path for path in (shop.folder / "photos").rglob("*") if path.is_file()).unlink()
        items = shop._live.state().catalog.frame
        return photo_vectors.photo_vectors(shop._database, items, np.arange(len(items)), encoder, None, **options)


@needs_vision
def test_a_network_travels_with_its_weights(cluster, demo_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_network("dinov2", network := tmp_path / "network")
    here = vectors_of(demo_files, "here", str(network))

    def delete_network(*step):
        shutil.rmtree(network, ignore_errors=True)

    there = vectors_of(demo_files, "there", str(network), ray=cluster.address, progress=delete_network)
    assert here.present.sum() > 50 and np.allclose(there.vectors, here.vectors, atol=1e-2)


def test_photos_are_the_same_though_a_node_dies(cluster, demo_files, tmp_path, monkeypatch):
    """Last, since it leaves one node."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(photo_vectors, "PHOTOS_A_TASK", 4)

    def kill_part_way(step, done, total):
        if done == 20:
            cluster.kill_second_node()

    there = vectors_of(demo_files, "there", "builtin", ray=cluster.address, progress=kill_part_way)
    here = vectors_of(demo_files, "here", "builtin")
    assert cluster.second_node.returncode == -signal.SIGKILL
    assert here.present.sum() > 50 and np.array_equal(there.vectors, here.vectors)
    assert len(here.broken) and np.array_equal(there.broken, here.broken)
