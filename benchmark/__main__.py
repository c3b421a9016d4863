import argparse
import resource

from benchmark.report import Report
from benchmark.run import Run
from benchmark.scenarios import SCENARIOS
from benchmark.servers import install_node_packages


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmark",
        description="Measures Game Night beside boardgame.io. Needs Node, PostgreSQL and Redis.",
    )
    parser.add_argument("scenarios", nargs="*", help=f"default: all of {', '.join(SCENARIOS)}")
    parser.add_argument("--seconds", type=float, default=10, help="of each measurement")
    parser.add_argument("--soak-seconds", type=float, default=600)
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - set(SCENARIOS):
        parser.error(f"no such scenario: {', '.join(sorted(unknown))}")

    # Thousands of sockets need more files than the usual soft limit. The servers inherit this.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    install_node_packages()
    run = Run(Report(), arguments.seconds, arguments.soak_seconds)
    for name in arguments.scenarios or SCENARIOS:
        SCENARIOS[name](run)
    print(run.report)


if __name__ == "__main__":
    main()
