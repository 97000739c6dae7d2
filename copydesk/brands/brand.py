"""A brand's name and settings. Its kit has the same id."""

from copydesk.access.members import Member
from copydesk.store import Record, StoreReader, Transaction

# The id of the brand that a place has until it is given another.
WORKSPACE = "workspace"
_PREFIX = "brand-"


class Brand(Record):
    table = "brand"
    name: str
    # With none, every full member approves.
    approvers: tuple[str, ...] = ()
    # Empty: each person's own, from Slack.
    zone: str = ""
    # What its people read. A post in any other language gets a translation on its card.
    language: str = ""
    # What its posts are written in when the request names no language. Empty: the brief's.
    writes_in: str = ""
    made_by: str = ""
    # A form carries the version that it showed.
    version: int = 1

    def indexes(self) -> dict[str, float]:
        return {} if self.id == WORKSPACE else {"named": int(self.id.removeprefix(_PREFIX))}

    @property
    def is_unnamed(self) -> bool:
        return self.name == _UNNAMED.name

    @property
    def title(self) -> str:
        """For the middle of a sentence."""
        return "the workspace" if self.is_unnamed else self.name

    def is_approved_by(self, person: Member) -> bool:
        return person.is_full and (not self.approvers or person.id in self.approvers)

    def member(self, person: Member) -> Member:
        """The person with the rights and the zone that they have in this brand's work."""
        standing = person.standing
        if person.is_full:
            standing = "approver" if self.is_approved_by(person) else "member"
        return person.but(standing=standing, zone=self.zone or person.zone)


class BrandDefaults(Record):
    """The host's settings as they were at the last start. They fill in what a brand leaves out."""

    table = "brand_defaults"
    id: str = "defaults"
    approvers: tuple[str, ...] = ()
    zone: str = ""
    language: str = "English"


_UNNAMED = Brand(id=WORKSPACE, name="Workspace")


def is_a_brand(id: str) -> bool:
    """As opposed to a place, or a channel's own kit. It also takes the key of a kit's entry."""
    return id.startswith((WORKSPACE, _PREFIX))


async def load_brand(reader: StoreReader, id: str) -> Brand:
    """With the host's defaults filled in. To change a brand, start from `stored_brand`."""
    brand, defaults = await stored_brand(reader, id), await brand_defaults(reader)
    return brand.but(
        approvers=brand.approvers or defaults.approvers,
        zone=brand.zone or defaults.zone,
        language=brand.language or defaults.language,
    )


async def stored_brand(reader: StoreReader, id: str) -> Brand:
    if id == WORKSPACE:
        return await reader.find(Brand, id) or _UNNAMED
    return await reader.get(Brand, id)


async def all_brands(reader: StoreReader) -> list[Brand]:
    """The workspace's first, and then the oldest."""
    ids = [WORKSPACE, *(brand.id for brand in await reader.scan(Brand, "named"))]
    return [await load_brand(reader, id) for id in ids]


async def has_brands(reader: StoreReader) -> bool:
    """Besides the workspace's."""
    return bool(await reader.scan(Brand, "named", limit=1))


async def next_brand_id(tx: Transaction) -> str:
    return f"{_PREFIX}{len(await tx.scan(Brand, 'named')) + 1}"


async def brand_defaults(reader: StoreReader) -> BrandDefaults:
    return await reader.find(BrandDefaults, "defaults") or BrandDefaults()


async def set_brand_defaults(tx: Transaction, defaults: BrandDefaults) -> None:
    if await brand_defaults(tx) != defaults:
        tx.put(defaults)
