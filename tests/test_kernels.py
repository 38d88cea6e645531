import os
import subprocess
import sys

import pytest

PROGRAM = """
from modiste.kernels import kernel

@kernel()
def doubled(number):
    return 2 * number

print(doubled(21), len(doubled.stats.cache_hits))
"""


@pytest.fixture
def run(tmp_path):
    """Beside the program nothing can be written, even by root: a file stands where the cache's folder would."""
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "__pycache__").touch()

    def run(home):
        environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache"), "NUMBA_CACHE_DIR": ""}
        return subprocess.run(
            [sys.executable, tmp_path / "program.py"], env=environment, capture_output=True, text=True
        )

    return run


def test_code_in_a_read_only_folder_is_compiled_once(run, tmp_path):
    assert [run(tmp_path / "home").stdout.split() for _ in range(2)] == [["42", "0"], ["42", "1"]]


def test_with_nowhere_to_write_it_still_runs_and_says_what_to_set(run, tmp_path):
    done = run(tmp_path / "__pycache__")
    assert done.stdout.split() == ["42", "0"] and "NUMBA_CACHE_DIR" in done.stderr
