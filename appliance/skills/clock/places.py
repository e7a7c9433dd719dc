"""From the name of a place to its time zone."""

from collections import defaultdict
from functools import cache

from appliance.language.lexicon import table
from appliance.language.spelling import spell


def well_known() -> dict[str, str]:
    rows = (line.split(": ") for line in table(__package__, "places.txt"))
    return {name: zone for zone, names in rows for name in names.split(", ")}


@cache
def zones_by_name() -> dict[str, list[str]]:
    """Every city and country of the time zone database. A country may have several zones."""
    countries = dict(line.split("\t") for line in table("tzdata.zoneinfo", "iso3166.tab"))
    zones = defaultdict(list)
    for line in table("tzdata.zoneinfo", "zone.tab"):
        code, _, zone, *_ = line.split("\t")
        for name in {spell(countries[code].partition("(")[0]), spell(zone.rpartition("/")[2])}:
            zones[name].append(zone)
    return zones | {name: [zone] for name, zone in well_known().items()}


def find_zones(place: str) -> list[str]:
    """A region said after a city decides: "Paris, Texas" is not in France."""
    words, zones = place.split(), zones_by_name()
    for cut in range(len(words)):
        city, region = zones.get(" ".join(words[:cut]), []), zones.get(" ".join(words[cut:]))
        if region:
            return [zone for zone in city if zone in region] or region
    return []
