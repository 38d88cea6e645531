"""Having a file decoded in another process, so that a damaged or hostile one cannot bring a server down."""

import json
import os
import subprocess
import sys
import tempfile
import weakref
from pathlib import Path
from typing import IO, Literal

import polars as pl

from modiste.formats import decoder
from modiste.formats.source import Source

# Each thread takes memory of its own from the decoder's allowance.
_ENVIRONMENT = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0", "PYTHONUTF8": "1"}


def decoded(source: Source, kind: Literal["Parquet", "a workbook"]) -> decoder.Frames:
    """The whole file is decoded now. Its frames wait, packed, in a temporary file."""
    arguments = json.dumps([kind, str(Path(source.name).absolute()), source.options.sheet or "", source.max_unpacked])
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the frames)
    frames = _frames(spool)
    weakref.finalize(frames, spool.close)
    command = [sys.executable, "-P", decoder.__file__]  # -P keeps this folder off the import path
    ended = subprocess.run(
        command, input=arguments.encode(), stdout=spool, stderr=subprocess.PIPE, env=os.environ | _ENVIRONMENT
    )
    if ended.returncode == decoder.TOO_PACKED:
        raise source.too_packed()
    if ended.returncode == decoder.NO_ROOM:
        raise source.error(f"cannot be unpacked in {tempfile.gettempdir()}. Free some space there, or set TMPDIR.")
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2][:500]
        cause = said if ended.returncode == 1 else "it is damaged, or needs far more memory or time than its size"
        raise source.error(f"cannot be read as {kind} ({cause}). Export it again, or save it as CSV.")
    return frames


def _frames(spool: IO[bytes]) -> decoder.Frames:
    with spool:
        spool.seek(0)
        while line := spool.readline():
            name, size = json.loads(line)
            yield name, pl.read_ipc(spool.read(size))
