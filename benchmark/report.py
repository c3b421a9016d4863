"""The benchmark's figures and targets, as Markdown."""

import sys

from benchmark.load import BUSY_DRIVER, Figures

FIGURES = (
    "| Server | Load | Moves a second | CPU ms a move | Database CPU ms | p50 ms | p99 ms "
    "| Driver busy |\n|---|---|--:|--:|--:|--:|--:|--:|"
)
TARGETS = "| Target | Wanted | Measured | |\n|---|--:|--:|---|"


class Report:
    def __init__(self) -> None:
        self.rows: list[str] = []
        self.targets: list[str] = []
        self.notes: list[str] = []

    def add(self, server: str, load: str, figures: Figures) -> Figures:
        database = 1000 * figures.database_seconds / figures.count
        warning = " (may be the limit)" if figures.driver_share > BUSY_DRIVER else ""
        cells = [
            server,
            load,
            f"{figures.rate:,.0f}",
            f"{figures.cpu_ms:.2f}",
            f"{database:.2f}" if database else "",
            f"{figures.p50:,.1f}",
            f"{figures.p99:,.1f}",
            f"{figures.driver_share:.0%}{warning}",
        ]
        _keep(self.rows, f"| {' | '.join(cells)} |")
        return figures

    def target(
        self,
        name: str,
        value: float,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        wanted = f"≤ {at_most}" if at_least is None else f"≥ {at_least}"
        _keep(self.targets, f"| {name} | {wanted} | {value:,.2f} | {'met' if met else 'MISSED'} |")

    def note(self, text: str) -> None:
        _keep(self.notes, text)

    def __str__(self) -> str:
        tables = [(TARGETS, self.targets), (FIGURES, self.rows)]
        return "\n\n".join(["\n".join([head, *rows]) for head, rows in tables if rows] + self.notes)


def _keep(lines: list[str], line: str) -> None:
    lines.append(line)
    print(line, file=sys.stderr, flush=True)
