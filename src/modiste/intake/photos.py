"""Giving items their photos, from a folder, a zip or their addresses."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import Any

from sqlalchemy import Connection, func, or_, select

from modiste.errors import BadFileError
from modiste.formats import PhotoSource, fetch_photos
from modiste.intake.report import ImportReport
from modiste.progress import Progress
from modiste.store.changes import Changes
from modiste.store.database import Database, Write
from modiste.store.frames import among, rows_among
from modiste.store.photos import saving_photos, set_photos
from modiste.store.schema import items

STORED_AT_ONCE = 16
HAS_ADDRESS = or_(*(func.lower(items.c.image).startswith(scheme) for scheme in ("http://", "https://", "//")))
_IMAGES = select(items.c.number, items.c.image).where(among(items.c.number))


def attach_photos(
    write: Write,
    source: PhotoSource,
    find: Callable[[str, str | None], str | None],
    save: Callable[[bytes], str],
    report: ImportReport,
    progress: Progress,
) -> None:
    """Give each item the photo that `find` names for its id and image. `save` stores one, and returns its hash."""
    rows = write.connection.execute(select(items.c.number, items.c.item_id, items.c.image, items.c.photo)).all()
    photos: dict[int, str] = {}
    digest_of = cache(lambda name: save(source.read(name)))  # many items may share a photo
    missing, unreadable, changes = [], [], Changes()
    for done, (number, item_id, image, stored) in enumerate(rows, 1):
        progress("Copying photos", done, len(rows))
        name = find(item_id, image)
        if name is None:
            missing += [image] if image and not stored else []
            continue
        try:
            digest = digest_of(name)
        except BadFileError as error:
            unreadable.append(str(error))
            continue
        if digest == stored:
            changes += Changes(unchanged=1)
        else:
            photos[number] = digest
            changes += Changes(changed=1) if stored else Changes(added=1)
    set_photos(write, photos)
    report.changes["photos"] += changes
    report.note_examples("Images that items name and the photos lack", missing)
    report.note_examples("Photos that cannot be read", unreadable)
    if changes == Changes() and not unreadable:
        report.notes.append("No photo matched an item. Name each file by its item's id, or give an image column.")


def photos_to_fetch(connection: Connection) -> dict[str, list[int]]:
    """Each address, with the items that wait for it."""
    waiting = defaultdict(list)
    query = select(items.c.image, items.c.number).where(items.c.photo.is_(None), ~items.c.departed, HAS_ADDRESS)
    for address, number in connection.execute(query):
        waiting[address].append(number)
    return waiting


def fetch_missing(database: Database, progress: Progress, **options: Any) -> ImportReport:
    """Photos are stored as they come, so a run that is interrupted goes on where it stopped."""
    with database.reading() as connection:
        waiting = photos_to_fetch(connection)
    report, failures = ImportReport(), []
    fetched: dict[str, bytes] = {}
    with closing(fetch_photos(waiting, **options)) as results:
        try:
            for done, (address, photo) in enumerate(results, 1):
                if isinstance(photo, BadFileError):
                    failures.append(str(photo))
                else:
                    fetched[address] = photo
                if len(fetched) == STORED_AT_ONCE:
                    report.changes["photos"] += _store(database, fetched, waiting)
                progress("Fetching photos", done, len(waiting))
        finally:
            if fetched:
                report.changes["photos"] += _store(database, fetched, waiting)
    report.photos_to_fetch = len(failures)
    report.note_examples("Photos that could not be fetched", failures, "Run this again to retry them.")
    return report


def _store(database: Database, fetched: dict[str, bytes], waiting: dict[str, list[int]]) -> Changes:
    """Empties `fetched`. An item whose address an import has changed meanwhile does not get the old one's photo."""
    with database.writing() as write, saving_photos(database.folder) as save:
        hashes = {}
        while fetched:
            address, photo = fetched.popitem()
            hashes[address] = save(photo)
        images = rows_among(write.connection, _IMAGES, [number for address in hashes for number in waiting[address]])
        photos = {number: hashes[image] for number, image in images if image in hashes}
        set_photos(write, photos)
    return Changes(added=len(photos))
