"""Draws the API's dice, cards and avatars from the site's art: `uv run -m tools.draw_pieces`.

They are PNG files, since neither iOS nor Android shows an SVG without a library.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from games.accounts import avatars
from not_another_zombie import cards
from zombie_dice import pieces

ROOT = Path(__file__).parent.parent
DICE = ROOT / "zombie_dice/static/zombie_dice"
CARDS = ROOT / "not_another_zombie/static/not_another_zombie"
AVATARS = ROOT / "games/accounts/static/accounts/avatars"
STYLES = (ROOT / "games/static/games/css/tokens.css", CARDS / "cards.css")


def _layers(*symbols: str) -> str:
    return "".join(f'<use href="#{symbol}"/>' for symbol in symbols)


def _pictures() -> Iterator[tuple[Path, str]]:
    """Each file, and the HTML that it shows."""
    die_of = '<svg width="192" height="192">{}</svg>'.format
    for die in pieces.PIECES:
        yield DICE / die.image, die_of(_layers(die.id))
        for face in die.faces:
            yield DICE / face.image, die_of(_layers(die.id, face.id))
    for card in cards.PIECES:
        art = f'<svg class="nz-art">{_layers(card.id)}</svg>'
        style = "font-size: 40px; box-shadow: none"
        yield CARDS / card.image, f'<p class="nz-card nz-{card.id}" style="{style}">{art}</p>'
    for number in range(len(avatars.NAMES)):
        look = f'class="seat-{number}" style="color: var(--seat)" width="144" height="144"'
        yield AVATARS / f"{number}.png", f"<svg {look}>{_layers(f'seat-{number}')}</svg>"


def main() -> None:
    art = "".join((folder / "art.svg").read_text() for folder in (DICE, CARDS))
    art += (ROOT / "games/static/games/art/icons.svg").read_text()
    styles = "".join(path.read_text() for path in STYLES) + ":root { color-scheme: light }"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        page = browser.new_page()
        for target, html in _pictures():
            page.set_content(f"<style>{styles}</style><main>{html}</main>{art}")
            page.locator("main > *").screenshot(path=target, omit_background=True)


if __name__ == "__main__":
    main()
