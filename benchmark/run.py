"""What a scenario is given."""

from dataclasses import dataclass

from benchmark.load import Figures, Load
from benchmark.report import Report

# Longer than the ledger waits before it counts matches, so that its work is measured too.
WARM_UP_SECONDS = 2.2


@dataclass
class Run:
    report: Report
    seconds: float
    soak_seconds: float

    def steady(self, load: Load, **settings: object) -> Figures:
        load.ask("play", seconds=min(WARM_UP_SECONDS, self.seconds), **settings)
        return load.measure(seconds=self.seconds, **settings)
