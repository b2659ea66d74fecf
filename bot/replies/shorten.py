"""Names and addresses made shorter by rule, so that they still say the same."""

import re
from functools import lru_cache

IN_NAMES = {
    "united methodist church": "UMC",
    "seventh day adventist": "SDA",
    "church of god in christ": "COGIC",
    "food pantry": "Pantry",
    "distribution site": "Site",
    "association": "Assn",
    "department": "Dept",
    "building": "Bldg",
    "center": "Ctr",
    "county": "Co.",
    "saint": "St.",
    "first": "1st",
    "and": "&",
}
IN_ADDRESSES = {
    "street": "St",
    "avenue": "Ave",
    "road": "Rd",
    "drive": "Dr",
    "boulevard": "Blvd",
    "highway": "Hwy",
    "parkway": "Pkwy",
    "terrace": "Ter",
    "suite": "Ste",
    "building": "Bldg",
}
COMPASS = re.compile(r"(?<=\d )(?:(N)orth|(S)outh|(E)ast|(W)est)(?= \w+ \w)", re.IGNORECASE)
FORMALITIES = re.compile(r"^The (?=\w+ \w)|,? \b(?:Inc|LLC)\b\.?", re.IGNORECASE)
SECOND_PART = re.compile(r"(?<=.{8})(?: [-/:(] ?|[/:,] ?| \().*")


@lru_cache(maxsize=8192)
def short_name(name: str) -> str:
    return _abbreviate(FORMALITIES.sub("", name), IN_NAMES)


def shortest_name(name: str, room: int = 40) -> str:
    """The first of "Hope House - Oakland Church", and then its first whole words."""
    name = SECOND_PART.sub("", short_name(name))
    return name if len(name) <= room else name[: room + 1].rsplit(" ", 1)[0][:room]


@lru_cache(maxsize=8192)
def short_address(address: str) -> str:
    address = COMPASS.sub(lambda found: found[found.lastindex or 0].upper(), address)
    return re.sub(r"(?<=[A-Za-z])\.", "", _abbreviate(address, IN_ADDRESSES))


def _abbreviate(text: str, forms: dict[str, str]) -> str:
    pattern = rf"\b(?:{'|'.join(forms)})\b"
    return re.sub(
        pattern, lambda found: forms[found[0].lower()], text, flags=re.IGNORECASE | re.ASCII
    )
