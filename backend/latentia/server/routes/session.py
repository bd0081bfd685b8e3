"""Signing in, and asking whether the server is up."""

from importlib.metadata import version

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from latentia.server.accounts import SESSION_LIFETIME, find_user, redeem_link
from latentia.server.guard import cookie_name
from latentia.server.routes.access import Folder, UserId, bearer_token
from latentia.server.schemas import Health, SessionInfo
from latentia.server.tables import UserRow

router = APIRouter(tags=["session"])
_HEALTH = Health(status="ok", version=version("latentia"))


@router.get("/api/health")
async def get_health() -> Health:
    """Needs no token."""
    return _HEALTH


@router.get("/api/session", dependencies=[bearer_token])
def get_session(folder: Folder, user_id: UserId) -> SessionInfo:
    """Who is signed in; 401 if nobody is."""
    with folder.transaction() as db:
        return SessionInfo(user=db.get_one(UserRow, user_id).name)


@router.get("/signin", include_in_schema=False)
def sign_in(request: Request, folder: Folder, token: str = "") -> Response:
    home, cookie = RedirectResponse("/", 303), cookie_name(request)
    if session := redeem_link(folder, token):
        home.set_cookie(
            cookie,
            session,
            max_age=int(SESSION_LIFETIME.total_seconds()),
            httponly=True,
            samesite="lax",
            secure=request.url.scheme == "https",
        )
    elif not find_user(folder, request.cookies.get(cookie, ""), "session"):
        return PlainTextResponse(
            "This sign-in link has been used or has expired. Run `latentia link` for a new one.",
            401,
        )
    return home
