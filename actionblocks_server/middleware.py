"""Makes Starlette treat paths and origins as ASP.NET Core does."""

from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send


class LenientPaths:
    """`base` is an optional prefix of every path, and the `routes` ignore case and a trailing slash."""

    def __init__(self, app: ASGIApp, base: str, routes: Collection[str]) -> None:
        self._app = app
        self._base = base.lower()
        self._routes = {
            f"{prefix}{route}{slash}".lower(): route for prefix in ("", base) for route in routes for slash in ("", "/")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if route := self._routes.get(path.lower()):
            scope["path"] = route
        elif f"{path}/".lower().startswith(f"{self._base}/"):
            scope["path"] = path[len(self._base) :] or "/"
        await self._app(scope, receive, send)


class OriginPolicy(CORSMiddleware):
    """CORS with credentials for the listed origins, or for all if none is listed. It covers WebSockets too."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        super().__init__(app, origins or ["*"], allow_methods=["*"], allow_headers=["*"], allow_credentials=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=list(scope["headers"]))
        origin = headers.get("origin")
        if origin is not None and self.is_allowed_origin(origin):
            await super().__call__(scope, receive, send)
        elif origin is None or origin in _own_origins(scope["scheme"], headers.get("host")):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await PlainTextResponse("This origin is not in ALLOWED_ORIGINS.", 403)(scope, receive, send)
        elif scope["method"] == "OPTIONS":
            await Response(status_code=204, headers={"Vary": "Origin"})(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def preflight_response(self, request_headers: Headers) -> Response:
        granted = super().preflight_response(request_headers).headers
        headers = {name: value for name, value in granted.items() if name.startswith("access-control-")}
        headers["access-control-allow-methods"] = request_headers["access-control-request-method"]
        return Response(status_code=204, headers=headers | {"vary": "Origin"})


def _own_origins(scheme: str, host: str | None) -> list[str]:
    """Of pages that we served ourselves. A request that looks plain may have come through a proxy that ended TLS."""
    return [f"https://{host}"] if scheme in ("https", "wss") else [f"https://{host}", f"http://{host}"]
