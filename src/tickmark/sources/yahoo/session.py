"""Runs yfinance on our terms: through the gateway, within the rate limit, and with failures told apart."""

import logging
import threading
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yfinance
from curl_cffi import requests
from yfinance.data import YfData
from yfinance.exceptions import YFException

from tickmark.core.errors import SourceFailed
from tickmark.sources.fetcher import MALFORMED
from tickmark.sources.http import TIMEOUT, Http, Site, check_status, retrying, unreachable

T = TypeVar("T")
_HANDSHAKE = ("fc.yahoo.com", "getcrumb", "consent", "Consent")


@dataclass
class _Call:
    http: Http
    site: Site
    status: int | None = None
    """Of the last request for data; 0 if it got no reply."""


_call: ContextVar[_Call] = ContextVar("yahoo_call")
_setup = threading.Lock()


class _Session(requests.Session):  # type: ignore[type-arg]
    """yfinance keeps one session for the whole process, so this one looks up whose call it is serving."""

    def request(self, method: Any, url: str, *args: Any, **options: Any) -> Any:
        if (call := _call.get(None)) is None:  # the host program's own use of yfinance
            return super().request(method, url, *args, **options)
        for_data = not any(part in url for part in _HANDSHAKE)
        if for_data:
            call.http.wait_for_turn(call.site)
            call.status = 0
        options |= {"timeout": TIMEOUT, "allow_redirects": not call.http.has_gateway}
        response = super().request(method, call.http.route(url), *args, **options)
        if for_data:
            call.status = response.status_code
        return response


@cache
def _session() -> _Session:
    # By default yfinance logs an error and returns an empty frame, which would read as "no data".
    yfinance.config.debug.hide_exceptions = False
    logging.getLogger("yfinance").setLevel(logging.CRITICAL)
    return _Session(impersonate="chrome")


@cache
def _keep_cache_in(folder: Path) -> None:
    yfinance.set_tz_cache_location(str(folder))


class Missing(Exception):
    """Yahoo answered, and has nothing for this symbol."""


@retrying
def call(http: Http, site: Site, folder: Path, use: Callable[[Any], T]) -> T:
    """Run `use(yfinance)`. Raises `Missing` or `SourceFailed`."""
    with _setup:
        _keep_cache_in(folder)
        YfData(session=_session())
    YfData.cache_get.cache_clear()  # It never expires, and remembers errors too.
    current = _Call(http, site)
    token = _call.set(current)
    try:
        result = use(yfinance)
    except (YFException, OSError, *MALFORMED) as error:
        _check(current)
        if current.status == 404 or isinstance(error, yfinance.exceptions.YFTickerMissingError):
            raise Missing from error
        raise SourceFailed(f"{site.name} sent a reply that cannot be read (HTTP {current.status}).") from error
    finally:
        _call.reset(token)
    _check(current)
    return result


def _check(current: _Call) -> None:
    if current.status == 0:
        raise unreachable(current.site)
    if current.status in (401, 403):
        raise SourceFailed(f"{current.site.name} refused the request (HTTP {current.status}). Try again later.")
    check_status(current.site, current.status or 200)
