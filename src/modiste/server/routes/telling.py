"""Writes. When one is acknowledged it is on the disk, and the next answer reflects it."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import Body, Form, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from modiste.errors import BadFileError, BadValueError
from modiste.formats.options import DateOrder, DecimalMark
from modiste.intake.manifest import MANIFEST_FILE
from modiste.intake.report import ImportReport
from modiste.server import bodies
from modiste.server.limits import MAX_BATCH_BODY_BYTES, MAX_FILES
from modiste.server.routing import Routes
from modiste.server.service import Service
from modiste.shop import Shop
from modiste.tables import Kind

MAX_FILE_NAME_BYTES = 200

route = Routes("Tell", "ask", "writes")


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")
    files: list[UploadFile] = Field([], max_length=MAX_FILES, description="Items, stock, events and outfits.")
    photos: UploadFile | None = Field(None, description="A zip.")
    dry_run: bool = Field(False, description="Report the change and do not make it. To confirm, send it again without.")
    replace: bool = Field(False, description="A full feed: what it leaves out goes off sale.")
    columns: str = Field("{}", description='JSON of our names and yours, as in {"item_id": "Code"}.')
    encoding: str | None = None
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    kind: Kind | None = None
    sheet: str | None = None


@route("POST /events", max_bytes=MAX_BATCH_BODY_BYTES)
def record(service: Service, events: Annotated[bodies.Events, Body()]) -> ImportReport:
    """Store one event or a list of them: all or none."""
    return service.record([event.options() for event in events])


@route("POST /identify", status=204)
def identify(shop: Shop, body: bodies.Identity) -> None:
    """Join a visitor's history to a known shopper's. Both ids then name that shopper."""
    shop.identify(**body.options())


@route("POST /items", role="admin", max_bytes=MAX_BATCH_BODY_BYTES)
def update_items(shop: Shop, items: Annotated[bodies.ItemUpdates, Body()]) -> ImportReport:
    """Add or change one item or a list of them, with their sizes, stock and prices: all or none."""
    return shop.update_items([item.model_dump(exclude_unset=True) for item in items])


@route("POST /judgements", role="admin")
def judge_outfit(shop: Shop, body: bodies.Verdict) -> ImportReport:
    """Save or reject an outfit, for the next training to learn from."""
    return shop.judge_outfit(**body.options())


@route("POST /imports", role="admin", lane="office", max_bytes="upload")
def import_files(shop: Shop, upload: Annotated[Upload, Form(media_type="multipart/form-data")]) -> ImportReport:
    """Merge files into the shop: all of them or none. The files themselves are not kept."""
    try:
        columns = json.loads(upload.columns)
    except (ValueError, RecursionError):
        raise BadValueError("columns", 'is not JSON. Write it as in {"item_id": "Code"}.') from None
    options = upload.model_dump(exclude={"files", "photos", "columns"})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = [_saved(file, folder) for file in upload.files]
        photos = _saved(upload.photos, folder) if upload.photos else None

        def plain(text: str) -> str:
            return text.replace(str(folder / "_")[:-1], "")

        try:
            report = shop.import_files(*files, photos=photos, columns=columns, **options)
        except BadFileError as error:
            raise BadFileError(plain(error.file), plain(error.cause), row=error.row) from error
    report.formats = {plain(file): kind for file, kind in report.formats.items()}
    report.notes = list(map(plain, report.notes))
    return report


def _saved(file: UploadFile, folder: Path) -> Path:
    """Under the last part of its own name, which helps to tell its format."""
    name = (file.filename or "").replace("\\", "/").rpartition("/")[2]
    if not name.strip(".") or not name.isprintable() or len(name.encode()) > MAX_FILE_NAME_BYTES:
        raise BadValueError("files", "give each file a plain name, such as items.csv.")
    if name == MANIFEST_FILE:
        raise BadValueError("files", "a whole exported shop is imported on the server. Run: modiste import SHOP FOLDER")
    if (folder / name).exists():
        raise BadValueError("files", f"two files are called {name}. Rename one.")
    with (folder / name).open("wb") as saved:
        shutil.copyfileobj(file.file, saved)
    return folder / name
