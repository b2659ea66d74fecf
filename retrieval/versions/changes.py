"""What a new version of a directory would change."""

from collections.abc import Sequence

from msgspec import Struct

from retrieval.listing import Listing

SAFE_LOSS = 1 / 5


class Change(Struct, frozen=True):
    listing: Listing
    fields: tuple[str, ...]


class Changes(Struct, frozen=True):
    added: list[Listing]
    changed: list[Change]
    removed: list[Listing]
    before: int

    @property
    def drastic(self) -> bool:
        """So much goes that the file is more likely cut short, or the wrong one."""
        return len(self.removed) > self.before * SAFE_LOSS


def compare(old: Sequence[Listing], new: Sequence[Listing]) -> Changes:
    was = {listing.id: listing for listing in old}
    stays = {listing.id for listing in new}
    return Changes(
        added=[listing for listing in new if listing.id not in was],
        changed=[
            Change(listing, _differences(was[listing.id], listing))
            for listing in new
            if was.get(listing.id, listing) != listing
        ],
        removed=[listing for listing in old if listing.id not in stays],
        before=len(old),
    )


def _differences(old: Listing, new: Listing) -> tuple[str, ...]:
    return tuple(
        field for field in Listing.__struct_fields__ if getattr(old, field) != getattr(new, field)
    )
