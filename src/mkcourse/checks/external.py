"""Checks links to other sites, for `check --external`."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

import httpx

from mkcourse.cache import Cache, digest
from mkcourse.findings import Finding, Location, Rule
from mkcourse.linking.site import Site
from mkcourse.linking.urls import ExternalUrl
from mkcourse.markup.nodes import Url

BROKEN = Rule("external-broken", "error", "A link to another site leads to no page.")
UNCONFIRMED = Rule("external-unconfirmed", "warning", "Another site did not confirm a link.")

AT_ONCE = 16
AT_ONCE_PER_HOST = 2
TIMEOUT_SECONDS = 10.0
BACKOFF_SECONDS = (1.0, 3.0)
LONGEST_WAIT_SECONDS = 30.0
FAILURES_PER_HOST = 12
MAX_REDIRECTS = 10
TRUSTED_SECONDS = 7 * 24 * 3600
# A redirect from one of these proves that a DOI exists, and many publishers block robots.
DOI_RESOLVERS = {b"doi.org", b"dx.doi.org"}

_TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
_Problem = tuple[Rule, str]
_HINTS = {
    BROKEN: "Correct the address, or link to an archived copy.",
    UNCONFIRMED: "Open it in a browser: the site may be down, or may turn programs away.",
}


def external_findings(site: Site) -> list[Finding]:
    """Findings for the external links in pages, and for the bibliography's URLs and DOIs."""
    links: dict[str, list[Location]] = defaultdict(list)
    for page in site.course.pages.values():
        for url, visibility in site.nodes(page, Url):
            found = site.urls.resolve(url) if visibility != "comment" else None
            if isinstance(found, ExternalUrl) and found.url.lower().startswith(("http:", "https:")):
                links[found.url].append(url.location)
    for entry in site.bibliography.entries.values():
        if entry.url:
            links[entry.url].append(entry.location)
    return check_external(links, Cache(site.project.cache / "links"))


def check_external(links: Mapping[str, Sequence[Location]], cache: Cache) -> list[Finding]:
    pages = {link: link.partition("#")[0] for link in links}
    due = [page for page in dict.fromkeys(pages.values()) if not _worked_lately(page, cache)]
    problems = asyncio.run(_check_all(due, cache)) if due else {}
    findings = []
    for link, page in pages.items():
        if problem := problems.get(page):
            rule, cause = problem
            findings += [rule.at(at, f"{link} {cause}.", _HINTS[rule]) for at in links[link]]
    return findings


def _worked_lately(page: str, cache: Cache) -> bool:
    worked = cache.get(digest("external link", page))
    return worked is not None and 0 <= time.time() - worked < TRUSTED_SECONDS


async def _check_all(pages: list[str], cache: Cache) -> dict[str, _Problem | None]:
    headers = {"User-Agent": "mkcourse link check"}
    async with httpx.AsyncClient(headers=headers, timeout=None) as client:
        checker = _Checker(client)

        async def check(page: str) -> _Problem | None:
            problem = await checker.check(page)
            if problem is None:
                cache.put(digest("external link", page), time.time())
            return problem

        return dict(zip(pages, await asyncio.gather(*map(check, pages)), strict=True))


class _NoAnswer(Exception):
    """A request failed. The message follows the URL in a finding."""


@dataclass
class _Host:
    """The limit on requests to one host, and its recent failures."""

    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE_PER_HOST))
    resume_at: float = 0
    failures_in_a_row: int = 0
    trouble: str = ""

    def failed(self, trouble: str) -> _NoAnswer:
        self.failures_in_a_row += 1
        self.trouble = f"could not be checked: its site {trouble}"
        return _NoAnswer(trouble)

    def is_given_up(self) -> bool:
        """Whether to skip this host's other links, because it is down or asks for a long pause."""
        wait = self.resume_at - time.monotonic()
        return self.failures_in_a_row >= FAILURES_PER_HOST or wait > LONGEST_WAIT_SECONDS


class _Checker:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._hosts: defaultdict[bytes, _Host] = defaultdict(_Host)

    async def check(self, page: str) -> _Problem | None:
        try:
            url = httpx.URL(page)
            for _ in range(MAX_REDIRECTS + 1):
                if not url.host or (url.port or 0) > 65535:
                    raise httpx.InvalidURL(page)
                response = await self._fetch(url)
                if response.next_request is None:
                    return _verdict(response)
                target = response.next_request.url
                if url.netloc in DOI_RESOLVERS and target.netloc not in DOI_RESOLVERS:
                    return None
                if target.scheme not in ("http", "https"):
                    return UNCONFIRMED, f"redirects to a `{target.scheme}:` address"
                url = target
        except (httpx.InvalidURL, UnicodeError):
            return BROKEN, "is not a valid address"
        except _NoAnswer as failure:
            return UNCONFIRMED, str(failure)
        return UNCONFIRMED, f"redirects more than {MAX_REDIRECTS} times"

    async def _fetch(self, url: httpx.URL) -> httpx.Response:
        """Tries HEAD, then GET with retries: some servers refuse HEAD, even with a 404."""
        host = self._hosts[url.netloc]
        async with host.slots:
            with suppress(_NoAnswer):
                if not (response := await self._send("HEAD", url, host)).is_error:
                    return response
            for pause in BACKOFF_SECONDS:
                with suppress(_NoAnswer):
                    response = await self._send("GET", url, host)
                    if response.status_code not in _TRANSIENT_STATUSES:
                        return response
                if not host.is_given_up():
                    await asyncio.sleep(pause)
            return await self._send("GET", url, host)

    async def _send(self, method: str, url: httpx.URL, host: _Host) -> httpx.Response:
        """Sends one request, once the host allows it, and reads only the headers."""
        while not host.is_given_up() and (wait := host.resume_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if host.is_given_up():
            raise _NoAnswer(host.trouble)
        try:
            async with self._slots, asyncio.timeout(TIMEOUT_SECONDS):
                response = await self._client.send(
                    self._client.build_request(method, url), stream=True
                )
                await response.aclose()
        except TimeoutError:
            raise host.failed(f"gave no answer in {TIMEOUT_SECONDS:g} seconds") from None
        except httpx.HTTPError as error:
            raise host.failed(f"could not be reached: {str(error).rstrip('.')}") from None
        if response.status_code in _TRANSIENT_STATUSES:
            host.resume_at = max(host.resume_at, time.monotonic() + _retry_after(response))
            host.trouble = f"could not be checked: its site answered {_status(response)}"
        host.failures_in_a_row = host.failures_in_a_row + 1 if response.status_code == 429 else 0
        return response


def _verdict(response: httpx.Response) -> _Problem | None:
    if response.is_success:
        return None
    rule = BROKEN if response.status_code in (404, 410) else UNCONFIRMED
    return rule, f"answered {_status(response)}"


def _status(response: httpx.Response) -> str:
    return f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()


def _retry_after(response: httpx.Response) -> float:
    value = response.headers.get("Retry-After", "")
    try:
        if value.isdecimal():
            return float(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
