"""The service's limits, beside those in `modiste.requests`."""

MAX_BODY_BYTES = 1_000_000
MAX_PHOTO_BYTES = 10_000_000
MAX_PHOTO_BODY_BYTES = MAX_PHOTO_BYTES * 4 // 3 + MAX_BODY_BYTES  # in base64
MAX_BATCH_BODY_BYTES = 8_000_000
MAX_BATCH = 1_000  # events or items
MAX_FILES = 100
MAX_K = 200
MAX_NAMES = 10_000  # in `among` or `exclude`
MAX_CHOICES = 100  # categories or sizes
MAX_ID_LENGTH = 500
MAX_WAITING = 200  # requests that wait for a thread, in each lane
SECONDS_FOR_A_BODY = 30  # between two of its parts
STRANGERS_REQUESTS_A_SECOND = 50  # sign-ins and wrong keys, from one address

# With a publishable key.
MAX_PAGE_BODY_BYTES = 32_000
MAX_PAGE_K = 24
MAX_PAGE_EVENTS = 20
MAX_TOKEN_SECONDS = 86_400  # that a shopper's token may have left
VISITORS_AT_AN_ADDRESS = 5  # an address has the rate of this many, however many ids it makes up
PHOTOS_A_SECOND = 100  # with preflights, from one address
SECONDS_OF_A_BURST = 10  # a page makes all its requests at once
