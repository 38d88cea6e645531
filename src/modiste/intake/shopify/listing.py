"""A product, as all the webhooks so far describe it."""

from dataclasses import dataclass

from modiste.formats.shopify_payloads import Product, Variant
from modiste.store.shopify import Record, Records


@dataclass(frozen=True)
class Listing:
    product: Product
    triggered_at: int
    variants: list[Variant]  # all that were ever given in full, with deleted ones last
    counted_at: list[int]  # when each was last given
    deleted: bool

    @classmethod
    def read(cls, records: Records, product_id: str) -> "Listing | None":
        record = records.one("product", product_id)
        if record is None:
            return None
        product = Product.read(record.body)
        offered = product.variant_ids
        stored = sorted(records.under("variant", [product_id]), key=lambda one: (one.id not in offered, int(one.id)))
        return cls(
            product,
            record.triggered_at,
            [Variant.read(variant.body) for variant in stored],
            [variant.triggered_at for variant in stored],
            records.one("deleted-product", product_id) is not None,
        )

    @property
    def is_whole(self) -> bool:
        """False for a product with more variants than its webhooks describe."""
        return self.product.variant_ids <= {variant.id for variant in self.variants}


def holder(records: Records, handle: str) -> str | None:
    """The product that a handle's items stand for. A deleted or renamed one leaves its handle free for another."""
    claims = records.under("product", [handle])
    deleted = records.by_id("deleted-product", [claim.id for claim in claims])

    def standing(claim: Record) -> tuple[bool, tuple[int, int, str]]:
        return claim.id not in deleted, claim.version

    return max(claims, key=standing).id if claims else None
