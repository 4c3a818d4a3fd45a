"""The preview's web server: MkDocs's own, behind a WSGI application that serves the pages."""

import os
import posixpath
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Condition, Lock
from typing import Any
from urllib.parse import quote

from mkdocs.livereload import LiveReloadServer

from mkcourse.checks.reports import summary
from mkcourse.checks.source_lines import SourceLines
from mkcourse.findings import CannotRun
from mkcourse.hook.preview.preview import Preview
from mkcourse.web.templating import Templates

_POLL = re.compile(r"/livereload/([0-9]+)/[0-9]+")


class Server:
    """Adds findings to each page, and a script that reloads it when the epoch has moved on."""

    def __init__(self, stock: LiveReloadServer, preview: Preview) -> None:
        self._stock, self._preview = stock, preview
        self._templates = Templates(None, {})  # ours alone, since the course's may be broken
        self._epoch = round(time.time() * 1000)  # later than any of an earlier server
        self._new_epoch = Condition()
        self._printing = Lock()  # PDFium is not thread-safe
        stock.set_app(self._answer)

    def start(self, **options: Any) -> Future[None]:
        """Serves in another thread. The future is done when that ends, or could not begin."""
        return ThreadPoolExecutor(1).submit(self._stock.serve, **options)

    def reload(self) -> None:
        with self._new_epoch:
            self._epoch += 1
            self._new_epoch.notify_all()

    def _answer(self, environ: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        stock, preview = self._stock, self._preview
        if poll := _POLL.fullmatch(path):
            with self._new_epoch:
                seen = int(poll[1])
                self._new_epoch.wait_for(lambda: self._epoch > seen, stock.poll_response_timeout)
            return _response(respond, "200 OK", "text/plain", b"%d" % self._epoch)
        if not path.startswith(stock.mount_path):
            if path in ("/", stock.mount_path[:-1]):
                respond("302 Found", [("Location", quote(stock.mount_path))])
                return []
            return self._not_found(respond, "")

        rest = path.removeprefix(stock.mount_path).replace("\\", "/")
        uri = posixpath.normpath(f"/{rest}" + "index.html" * path.endswith("/")).lstrip("/")
        if uri.endswith(".pdf") and (response := self._pdf(respond, uri)):
            return response
        index = f"{uri}/index.html"
        with preview.lock:
            epoch = self._epoch  # first, so that a change from now on reloads the page
            preview.ensure(uri)
            if (file := self._file(uri)) and uri.endswith(".html"):
                page = self._decorate(file.read_bytes(), epoch)
                return _response(respond, "200 OK", "text/html", page)
            if not file:
                preview.ensure(index)
            if file or self._file(index):  # for which MkDocs redirects to the folder
                return stock.serve_request(environ, respond)
            return self._not_found(respond, uri)

    def _pdf(self, respond: Callable[..., Any], uri: str) -> list[bytes] | None:
        """The book or a deck, printed when it is asked for. Pages are served meanwhile."""
        from mkcourse.export.downloads import pdf_downloads

        try:
            with self._printing:
                printed = dict(pdf_downloads(self._preview.site, only=uri)).get(uri)
        except CannotRun as error:
            return _response(respond, "503 Service Unavailable", "text/plain", str(error).encode())
        return printed and _response(respond, "200 OK", "application/pdf", printed.pdf)

    def _file(self, uri: str) -> Path | None:
        root = Path(self._stock.root)
        file = root / uri
        return file if file.is_relative_to(root) and os.path.isfile(file) else None  # noqa: PTH113

    def _not_found(self, respond: Callable[..., Any], uri: str) -> Iterable[bytes]:
        """It reloads too, for the page may be about to exist."""
        preview = self._preview
        with preview.lock:
            epoch = self._epoch
            preview.ensure("404.html")
            moved = preview.moves.destination(preview.state.site, uri)
            address = None if moved is None else quote(self._stock.mount_path) + moved
            page = self._decorate(self._stock.error_handler(404) or b"", epoch, address)
        return _response(respond, "404 Not Found", "text/html", page)

    def _decorate(self, content: bytes, epoch: int, moved_to: str | None = None) -> bytes:
        script = self._templates.render("reload.html", epoch=epoch, moved_to=moved_to).strip()
        end = content.rfind(b"</body>") if b"</body>" in content else len(content)
        return content[:end] + f"{self._overlay()}{script}".encode() + content[end:]

    def _overlay(self) -> str:
        preview = self._preview
        site = preview.state.site
        findings = [*filter(None, [preview.failure or preview.page_failure])]
        findings += preview.state.findings
        if not findings and not site.waiting:
            return ""
        return self._templates.render(
            "overlay.html",
            findings=findings,
            summary=summary(findings) if findings else "",
            lines=SourceLines(site) if preview.failure else site.derived(SourceLines),
            waiting=site.waiting,
        )


def _response(respond: Callable[..., Any], status: str, kind: str, body: bytes) -> list[bytes]:
    respond(status, [("Content-Type", kind), ("Content-Length", str(len(body)))])
    return [body]
