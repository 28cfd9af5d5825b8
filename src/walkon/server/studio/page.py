"""Serves the page. It holds no secret, so it needs no key; all that it then asks for does."""

import re
from pathlib import Path

from fastapi import APIRouter, FastAPI, Response
from starlette.responses import HTMLResponse, PlainTextResponse

from walkon.server.routes import Caller
from walkon.server.studio import barriers, checking, offers, puppetry, strides  # noqa: F401  (They enter their requests.)

BUNDLE = Path(__file__).with_name("studio.bundle.html")
_POLICY = re.compile(r'http-equiv="Content-Security-Policy" content="([^"]+)"')
_HEADERS = {"Cache-Control": "no-cache", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}
_UNBUILT = (
    "The studio could not be built when walkon was installed: it takes three.js from the npm registry. Install walkon "
    "again where that can be reached. The rest of the server works without it."
)

_router = APIRouter(include_in_schema=False)


def attach(app: FastAPI) -> None:
    app.include_router(_router)
    app.include_router(puppetry.router)


@_router.get("/")
def page() -> Response:
    return _served(BUNDLE)


@_router.get("/animate")
def page_for_animators() -> Response:
    return _served(BUNDLE.with_name("puppetry.bundle.html"))


def _served(bundle: Path) -> Response:
    text = bundle.read_text(encoding="utf-8") if bundle.is_file() else ""
    if not (policy := _POLICY.search(text)):
        return PlainTextResponse(_UNBUILT, 503)
    # Only a header can keep a page out of another site's frames.
    return HTMLResponse(text, headers=_HEADERS | {"Content-Security-Policy": f"{policy[1]}; frame-ancestors 'none'"})


@_router.get("/api/studio/admission", status_code=204)
async def admission(user: Caller) -> None:
    """A browser is not told why a socket was refused, so the page asks here whether its key still holds."""
