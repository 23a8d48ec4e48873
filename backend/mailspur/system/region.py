"""How the user's Mac writes a date, as chosen in Language & Region."""

from __future__ import annotations

import re
from functools import lru_cache

from mailspur import settings
from mailspur.system.disk import stamp

_PREFERENCES = "~/Library/Preferences/.GlobalPreferences.plist"
_SHORT_FORMAT = "1"
# As in fr_FR or zh-Hans_CN. In en_US@rg=frzzzz the region was chosen apart from the language.
_REGION = re.compile(r".*rg=([a-z]{2})|[^@]*_([A-Z]{2}|[0-9]{3})\b")
_MONTH_FIRST = {"US", "AS", "FM", "GU", "MH", "MP", "PH", "PR", "PW", "UM", "VI"}
# These put the year first, or use both orders.
_NO_ONE_ORDER = {"CA", "CN", "HU", "IR", "JP", "KR", "LT", "MN", "SE", "TW", "ZA"}


def date_order() -> str | None:
    """Either "dmy" or "mdy". None if the Mac does not say."""
    path = settings.expand_home(_PREFERENCES)
    return _date_order_in(path, stamp(path))


@lru_cache(maxsize=1)
def _date_order_in(path: str, _stamp: str) -> str | None:
    import plistlib  # Slow to import, and only an ambiguous date needs it.

    try:
        with open(path, "rb") as file:
            preferences = plistlib.load(file)
    except (OSError, ValueError):
        return None
    if chosen := preferences.get("AppleICUDateFormatStrings", {}).get(_SHORT_FORMAT):
        return {"d": "dmy", "M": "mdy"}.get(chosen[0])
    found = _REGION.match(preferences.get("AppleLocale", ""))
    region = found and (found[1] or found[2]).upper()
    if not region or region in _NO_ONE_ORDER:
        return None
    return "mdy" if region in _MONTH_FIRST else "dmy"
