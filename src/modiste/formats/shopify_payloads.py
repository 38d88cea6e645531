"""The fields of Shopify's webhooks that modiste reads. Names, addresses and phones are not among them."""

from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from modiste.errors import BadValueError

MAX_VARIANTS = 2_048  # Shopify's own limit for a product
MAX_LINES = 5_000

Id = Annotated[str, Field(pattern=r"^[0-9]{1,20}$")]
Count = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Units = Annotated[int, Field(ge=0, lt=2**31)]
Email = Annotated[str | None, AfterValidator(lambda text: text if "@" in (text or "").strip("@ ") else None)]


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, populate_by_name=True, defer_build=True)

    @classmethod
    def read(cls, body: bytes | str) -> Self:
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"])) or "body"
            raise BadValueError(field, f"{first['msg']}. Have Shopify send JSON, with all of its fields.") from None


class Identified(Payload):
    id: Id


class Trigger(Payload):
    triggered_at: AwareDatetime


class Option(Payload):
    name: str
    position: int


class Image(Identified):
    src: str


class Category(Payload):
    full_name: str | None = None


class VariantGid(Payload):
    admin_graphql_api_id: str


class Variant(Identified):
    sku: str | None = None
    price: Decimal | None = None
    option1: str | None = None
    option2: str | None = None
    option3: str | None = None
    image_id: Id | None = None
    inventory_item_id: Id | None = None
    inventory_quantity: Count | None = None  # over all locations
    inventory_policy: str = "deny"
    inventory_management: str | None = Field(None, exclude=True)  # newer versions of the API leave it out
    # Filled in from its product, so that it keeps its meaning when the product's options or images change.
    options: dict[str, str | None] = {}
    image: str | None = None


class Product(Identified):
    handle: str = Field(pattern=r"^[^\s\x00]+$", max_length=255)
    title: str
    updated_at: AwareDatetime
    published_at: AwareDatetime | None
    created_at: AwareDatetime | None = None
    status: str = "active"
    body_html: str | None = None
    vendor: str | None = None
    product_type: str | None = None
    tags: str | None = None
    category: Category | None = None
    image: Image | None = None
    images: list[Image] = []
    options: list[Option] = Field(max_length=3)
    variants: list[Variant] = Field(max_length=MAX_VARIANTS)  # only the first 100 come in full...
    variant_gids: list[VariantGid] = Field([], max_length=MAX_VARIANTS)  # ...and this names them all

    @property
    def variant_ids(self) -> set[str]:
        named = {gid.admin_graphql_api_id.rpartition("/")[2] for gid in self.variant_gids}
        return named | {variant.id for variant in self.variants}

    def whole_variants(self) -> list[Variant]:
        images = {image.id: image.src for image in self.images}

        def filled(variant: Variant) -> dict[str, Any]:
            options = {option.name: getattr(variant, f"option{option.position}", None) for option in self.options}
            return {"options": options, "image": images.get(variant.image_id or "")}

        return [variant.model_copy(update=filled(variant)) for variant in self.variants]

    def without_variants(self) -> Self:
        gids = [VariantGid(admin_graphql_api_id=id) for id in sorted(self.variant_ids)]
        return self.model_copy(update={"variants": [], "variant_gids": gids, "images": []})


class InventoryItem(Identified):
    tracked: bool


class Place(Payload):
    inventory_item_id: Id
    location_id: Id


class Level(Place):
    available: Count | None  # null if the item is not tracked
    updated_at: AwareDatetime


class Customer(Payload):
    id: Id | None = None
    email: Email = None
    created_at: AwareDatetime | None = None

    @property
    def ids(self) -> list[str]:
        return [name for name in (self.id, self.email) if name]


class Redaction(Payload):
    customer: Customer
    orders_to_redact: list[Id] = []


class Line(Identified):
    name: str = Field(pattern=r"\S")
    sku: str | None = None
    variant_id: Id | None = None
    quantity: Units
    current_quantity: Units | None = None  # less what was edited away or refunded


class Fulfilment(Payload):
    fulfillment_status: str | None = None


class RefundLine(Payload):
    line_item_id: Id
    quantity: Units
    restock_type: str = "no_restock"
    line_item: Fulfilment = Fulfilment()


class Refund(Identified):
    order_id: Id
    created_at: AwareDatetime
    of_return: Identified | None = Field(None, alias="return")
    refund_line_items: list[RefundLine] = Field([], max_length=MAX_LINES)


class Order(Identified):
    name: str
    created_at: AwareDatetime
    updated_at: AwareDatetime
    cancelled_at: AwareDatetime | None = None
    financial_status: str | None = None
    test: bool = False
    line_items: list[Line] = Field(max_length=MAX_LINES)
    refunds: list[Refund] = Field([], max_length=MAX_LINES, exclude=True)
    email: Email = Field(None, exclude=True)
    customer: Customer | None = Field(None, exclude=True)

    @property
    def buyer(self) -> Customer:
        """An order's own email may be anyone's, so the customer's comes first."""
        customer = self.customer or Customer()
        return Customer(id=customer.id, email=customer.email or self.email)
