"""Who is at a shop's page. The page is not believed: it can only show what it was given, or made up for itself."""

import hashlib
import hmac
import re
import time
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from fastapi import Request

from modiste.server.limits import MAX_ID_LENGTH, MAX_TOKEN_SECONDS
from modiste.server.problems import Refusal

VISITOR, CONSENT, SHOPPER = HEADERS = ("Modiste-Visitor", "Modiste-Consent", "Modiste-Shopper")

_SECRET = re.compile(r"[0-9a-f]{32}")
_TOKEN = re.compile(rf"([0-9a-f]{{64}})\.(([0-9]{{1,12}})\.(\S.{{0,{MAX_ID_LENGTH - 1}}}))")
_SEAL_LENGTH = 24


@dataclass(frozen=True)
class Visit:
    visitor: str
    consents: bool
    shopper: str | None  # whom the shop vouches for
    signing_secret: str = field(repr=False)

    @classmethod
    def of(cls, request: Request, signing_secret: str) -> Self:
        """A visitor's id is a hash of their browser's secret: they cannot choose it, and it does not give that away."""
        secret, token = request.headers.get(VISITOR, ""), request.headers.get(SHOPPER)
        if not _SECRET.fullmatch(secret):
            raise Refusal(422, "bad-value", f"{VISITOR}: send 32 random hex digits, in lower case.", field=VISITOR)
        visitor = f"visitor:{hashlib.sha256(secret.encode()).hexdigest()[:32]}"
        shopper = _vouched_for(unquote(token), signing_secret) if token else None
        return cls(visitor, request.headers.get(CONSENT) == "yes", shopper, signing_secret)

    @property
    def user(self) -> str | None:
        """Whose history is read and added to."""
        return (self.shopper or self.visitor) if self.consents else None

    def sealed(self, name: str) -> str:
        """The id of an answer or a conversation, in a form that is of use to this visitor alone."""
        # What a token signs begins with a digit, so a seal is never a token's signature.
        return f"{name}.{_signature(f'seal {self.visitor} {name}', self.signing_secret)[:_SEAL_LENGTH]}"

    def unsealed(self, sealed: str) -> str | None:
        name = sealed.rpartition(".")[0]
        return name if hmac.compare_digest(self.sealed(name).encode(), sealed.encode()) else None


def _vouched_for(token: str, signing_secret: str) -> str:
    """A token is SIGNATURE.EXPIRY.SHOPPER, which Shopify's Liquid can make with no app."""
    parts = _TOKEN.fullmatch(token)
    if parts is None or not hmac.compare_digest(parts[1], _signature(parts[2], signing_secret)):
        cause = "is not SIGNATURE.EXPIRY.SHOPPER, signed with this key's signing secret"
    elif (seconds := int(parts[3]) - time.time()) < 0:
        cause = "has expired. Sign a new one for each page"
    elif seconds > MAX_TOKEN_SECONDS:
        cause = f"lasts over {MAX_TOKEN_SECONDS:,} seconds. Give an earlier expiry, in seconds since 1970"
    else:
        return parts[4]
    raise Refusal(403, "bad-token", f"The shopper's token {cause}.", field=SHOPPER)


def _signature(message: str, secret: str) -> str:
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()
