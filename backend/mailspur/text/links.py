"""Links to the web, and the sites that they really lead to."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit

MAX_LINKS = 1000  # In one text.

# The engine skips quickly to a first letter that has no flag or assertion on it.
_URL = re.compile(r"""[hHwW](?<!\w.)(?i:(?<=h)ttps?://|(?<=w)ww\.)[^\s<>"]+""")
_PLAIN_HOST = re.compile(r"https?://([a-zA-Z0-9.-]{1,253})(?:[/?#]|\Z)")
_SITE = re.compile(r"[\w.-]{1,253}")
_MOST_REDIRECTS = 5
# Services that rewrite links, by host and path, and the parameter that holds the real target.
_REDIRECTORS = {
    r"[\w.]*safelinks\.protection\.(?:outlook\.com|office365\.us)/": "url",
    r"(?:www\.)?google\.[a-z.]{2,6}/url$": "q",
    r"lm?\.facebook\.com/l\.php$": "u",
    r"(?:www\.)?linkedin\.com/(?:redir/redirect|safety/go)": "url",
    r"linkprotect\.cudasvc\.com/url$": "a",
    r"slack-redir\.net/link$": "url",
}
# The host of every redirector, Proofpoint's included, has one of these in it.
_REDIRECTOR_NAMES = re.compile("safelinks|google|facebook|linkedin|cudasvc|slack-redir|urldefense")
_PROOFPOINT_2 = re.compile(r"https://urldefense\.(?:proofpoint\.)?com/v2/url\?u=([^&]+)")
_PROOFPOINT_3 = re.compile(r"https://urldefense\.(?:com|us)/v3/__(https?:)/+(.+?)__;")
_PROOFPOINT_2_ESCAPES = str.maketrans("-_", "%/")


@dataclass
class Link:
    text: str  # What the reader sees: a few words, the address itself, or nothing for a picture.
    url: str

    @property
    def site(self) -> str:
        """The host that it leads to, past any known redirector. Empty if it is malformed."""
        url = self.url
        if plain := _PLAIN_HOST.match(url):  # Spares nearly all links the parsing.
            host = plain[1].lower()
            if not _REDIRECTOR_NAMES.search(host):
                return host.removeprefix("www.")
        try:
            for _ in range(_MOST_REDIRECTS):
                target = _redirected_to(url)
                if not target:
                    break
                url = target
            host = urlsplit(url).hostname or ""
        except ValueError:
            return ""
        return host.removeprefix("www.") if _SITE.fullmatch(host) else ""


def written_links(text: str) -> list[Link]:
    """The addresses that are written out in plain text."""
    links: list[Link] = []
    if "://" not in text and "www." not in text.lower():  # Spares most texts the expression.
        return links
    for match in _URL.finditer(text):
        address = match[0].rstrip(".,;:!?)]'»")
        links.append(Link(address, address if "://" in address else f"http://{address}"))
        if len(links) == MAX_LINKS:
            break
    return links


def _redirected_to(url: str) -> str:
    if match := _PROOFPOINT_2.match(url):
        return unquote(match[1].translate(_PROOFPOINT_2_ESCAPES))
    if match := _PROOFPOINT_3.match(url):
        return f"{match[1]}//{match[2]}"
    parts = urlsplit(url)
    place = f"{parts.hostname}{parts.path or '/'}"
    for redirector, parameter in _REDIRECTORS.items():
        if re.match(redirector, place):
            return parse_qs(parts.query).get(parameter, [""])[0]
    return ""
