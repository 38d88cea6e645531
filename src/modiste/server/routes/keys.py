"""Making and revoking keys."""

from dataclasses import dataclass

from pydantic import Field

from modiste.server import bodies
from modiste.server.routing import Routes
from modiste.server.service import Service
from modiste.shop import Shop
from modiste.store.keys import MAX_NAME_LENGTH, MAX_ORIGINS, Key, NewKey, Role

route = Routes("Keys", "admin", "office")


class KeyRequest(bodies.Body):
    model_config = bodies.examples(
        {"role": "ask", "name": "shop server"}, {"role": "publishable", "origins": ["https://shop.example"]}
    )
    role: Role
    name: str = Field("", max_length=MAX_NAME_LENGTH)
    origins: list[bodies.Id] = Field(
        [], max_length=MAX_ORIGINS, description="Of the pages that hold a publishable key."
    )


@dataclass
class Keys:
    keys: list[Key]


@route("GET /keys")
def keys(shop: Shop) -> Keys:
    """The keys, without their secrets."""
    return Keys(shop.keys.all())


@route("POST /keys", status=201)
def add_key(shop: Shop, body: KeyRequest) -> NewKey:
    """Make a key. It is shown this once."""
    return shop.keys.create(body.role, name=body.name, origins=body.origins)


@route("DELETE /keys/{key_id}", status=204)
def revoke_key(service: Service, key_id: str) -> None:
    """End a key, and the sessions that it opened."""
    service.shop.keys.revoke(key_id)
    service.access.forget()
