"""What a scenario is given."""

from dataclasses import dataclass

from benchmark.load import Figures, Load
from benchmark.report import Report

WARM_UP_SECONDS = 3


@dataclass
class Run:
    report: Report
    seconds: float
    soak_seconds: float

    def steady(self, load: Load, **settings: object) -> Figures:
        load.ask("play", seconds=min(WARM_UP_SECONDS, self.seconds), **settings)
        return load.measure(seconds=self.seconds, **settings)
