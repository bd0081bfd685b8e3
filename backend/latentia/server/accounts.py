"""Users, and the three kinds of token that stand for one."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.dialects.sqlite import insert

from latentia.server.folder import DataFolder
from latentia.server.tables import TokenKind, TokenRow, UserRow, now

SESSION_LIFETIME = timedelta(days=90)
_LIFETIMES = {"api": None, "link": timedelta(days=1), "session": SESSION_LIFETIME}


def owner_id(folder: DataFolder) -> str:
    """The first account, which is created when first asked for."""
    with folder.transaction() as db:
        db.execute(insert(UserRow).values(name="owner").on_conflict_do_nothing())
        return db.scalars(select(UserRow.id).where(UserRow.name == "owner")).one()


def issue_token(folder: DataFolder, user_id: str, kind: TokenKind) -> str:
    token = f"latentia_{kind}_{secrets.token_hex(24)}"
    lifetime = _LIFETIMES[kind]
    expires_at = now() + lifetime if lifetime else None
    with folder.transaction() as db:
        db.execute(delete(TokenRow).where(TokenRow.expires_at < now()))
        db.add(TokenRow(user_id=user_id, kind=kind, digest=_digest(token), expires_at=expires_at))
    return token


def find_user(folder: DataFolder, token: str, kind: TokenKind) -> str | None:
    with folder.transaction() as db:
        return db.scalar(select(TokenRow.user_id).where(_is_valid(token, kind)))


def issue_link(folder: DataFolder, url: str) -> str:
    """An address that signs the owner in, once."""
    return f"{url}/signin?token={issue_token(folder, owner_id(folder), 'link')}"


def redeem_link(folder: DataFolder, token: str) -> str | None:
    """Spend a link's token on a session token. Of two simultaneous tries, only one succeeds."""
    with folder.transaction() as db:
        spend = delete(TokenRow).where(_is_valid(token, "link")).returning(TokenRow.user_id)
        user_id = db.scalar(spend)
    return issue_token(folder, user_id, "session") if user_id else None


def _is_valid(token: str, kind: TokenKind) -> ColumnElement[bool]:
    unexpired = TokenRow.expires_at.is_(None) | (TokenRow.expires_at > now())
    return (TokenRow.digest == _digest(token)) & (TokenRow.kind == kind) & unexpired


def _digest(token: str) -> str:
    # Tokens are random and long, so a fast hash is enough, and its timing reveals nothing.
    return hashlib.sha256(token.encode()).hexdigest()
