"""Photos by URL, many at a time."""

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from modiste.errors import BadFileError, BadValueError


def fetch_photos(
    urls: Iterable[str], *, workers: int = 8, timeout: float = 30, retries: int = 3, allow_private: bool = False
) -> Generator[tuple[str, bytes | BadFileError], None, None]:
    """Each distinct URL with its photo's bytes or with why it has none, as they finish.

    `timeout` is the seconds that one attempt may take in all. Only a few photos are held at a time.
    """
    from modiste.formats.download import Downloader  # the HTTP libraries are slow to import

    for name, fine, rule in (
        ("workers", isinstance(workers, int) and 1 <= workers <= 256, "from 1 to 256"),
        ("timeout", 0 < timeout <= 3600, "over 0 and at most 3600"),
        ("retries", 0 <= retries <= 10, "from 0 to 10"),
    ):
        if not fine:
            raise BadValueError(name, f"must be {rule}.")
    downloader = Downloader(allow_private=allow_private, timeout=timeout, retries=retries)
    waiting = iter(dict.fromkeys(urls))
    running: dict[Future[bytes | BadFileError], str] = {}
    threads = ThreadPoolExecutor(workers)
    try:
        while True:
            running |= {
                threads.submit(downloader.photo, url): url for url in islice(waiting, 2 * workers - len(running))
            }
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        downloader.stopped.set()
        threads.shutdown(cancel_futures=True)
        downloader.close()
