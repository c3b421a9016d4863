"""The site's pages under /account/."""

from games.accounts.pages.me import (
    DEVICES_SHOWN,
    account,
    avatar,
    erase,
    export,
    next_device,
    password,
    revoke_device,
)
from games.accounts.pages.responses import form_page, own_path
from games.accounts.pages.signing_in import link, register, sign_in, sign_out, waiting

__all__ = [
    "DEVICES_SHOWN",
    "account",
    "avatar",
    "erase",
    "export",
    "form_page",
    "link",
    "next_device",
    "own_path",
    "password",
    "register",
    "revoke_device",
    "sign_in",
    "sign_out",
    "waiting",
]
