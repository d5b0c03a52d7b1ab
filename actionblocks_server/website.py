"""Serves a website build: ours, or any other that is laid out like it."""

import json
import mimetypes
import stat
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

PACKAGED_SITE = Path(__file__).parent / "site"
NOT_BUILT = (
    "The website has not been built. Install Node.js, then run `npm ci` and `npm run build` in actionblocks_website, "
    "or set WEBSITE_DIR to a build.\n"
)
DEEPEST_FILE = 16  # In path segments. Bounds the look-ups that one request can cause.
FILE_FOLDERS = ("static", "assets")  # A miss in these is a 404: the page would be no use in a script's place.

# Windows may register scripts as plain text, which browsers refuse to run as modules.
mimetypes.add_type("text/javascript", ".js")


class Website:
    """An ASGI app for HTTP requests. `directory=None` serves the packaged build."""

    def __init__(self, directory: Path | None, server_url: str | None, hub_path: str) -> None:
        self._files = StaticFiles(directory=directory or PACKAGED_SITE, check_dir=False)
        self._no_page = NOT_BUILT if directory is None else "WEBSITE_DIR holds no index.html.\n"
        self._server_url = server_url or ""
        self._hub_path = hub_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] in ("GET", "HEAD"):
            response = await run_in_threadpool(self._respond, scope)
        else:
            response = PlainTextResponse("Method Not Allowed", 405, {"Allow": "GET, HEAD"})
        await response(scope, receive, send)

    def _respond(self, scope: Scope) -> Response:
        segments = scope["path"].removeprefix("/").split("/")
        # A proxy may have kept its prefix, so leading segments are dropped until something matches.
        for dropped in range(max(0, len(segments) - DEEPEST_FILE), len(segments)):
            rest = segments[dropped:]
            if rest == ["config.js"]:
                return self._config(depth=dropped)
            if response := self._file(rest, scope):
                return response
            if len(rest) > 1 and rest[0] in FILE_FOLDERS:
                return PlainTextResponse("Not Found", 404)
        return self._file(["index.html"], scope) or PlainTextResponse(self._no_page, 404)

    def _config(self, depth: int) -> Response:
        # `hubPath` is relative to the page, so it holds under a prefix that a proxy strips and we never see.
        config = {"serverUrl": self._server_url, "hubPath": "./" + "../" * depth + self._hub_path.lstrip("/")}
        return Response(
            f"window.__ACTIONBLOCKS_CONFIG__ = {json.dumps(config)};\n",
            media_type="text/javascript",
            headers={"Cache-Control": "no-store"},
        )

    def _file(self, segments: list[str], scope: Scope) -> Response | None:
        if any(segment in ("", ".", "..") or "\\" in segment for segment in segments):
            return None
        try:
            # Resolves symbolic links, and finds nothing outside the folder.
            path, status = self._files.lookup_path("/".join(segments))
        except (OSError, ValueError):  # Too long, not ours to read, or holding a NUL.
            return None
        if status is None or not stat.S_ISREG(status.st_mode):
            return None
        response = self._files.file_response(path, status, scope)
        is_hashed = segments[0] == "static"
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable" if is_hashed else "no-cache"
        return response
