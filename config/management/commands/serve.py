from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections

from config.serving import startup
from games.accounts.access import owner
from games.web import address

ALL_INTERFACES = "0.0.0.0"


class Command(BaseCommand):
    help = "Prepares whatever is missing, and runs the whole service."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        where.add_argument(
            "--lan",
            dest="host",
            action="store_const",
            const=ALL_INTERFACES,
            help="let phones on the shop's network connect",
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if not 0 < port < 65536:
            raise CommandError("--port must be from 1 to 65535.")
        startup.prepare()
        address.listen_on(host, port)
        with startup.database_errors_explained():
            greeting = self.greeting(host, port)
        connections.close_all()

        from config.asgi import application
        from config.serving.server import BoundedServer

        interface = host.replace(":", r"\:")
        server = BoundedServer(
            application,
            endpoint=f"tcp:port={port}:interface={interface}:backlog=1024",
            on_ready=lambda: print(greeting, flush=True),
        )
        server.run()
        if server.failure:
            raise CommandError(
                f"Cannot listen on {host}:{port}: {server.failure}. Try another --port or --host."
            )

    def greeting(self, host: str, port: int) -> str:
        here = address.http_url("127.0.0.1" if host == ALL_INTERFACES else host, port)
        lines = [f"Game Night is running at {here}/"]
        if address.loopback_only():
            lines.append("Only this machine can reach it. Add --lan to let the shop's phones in.")
        else:
            lines.append(f"Players join at {address.public_url()}/")
        lines.append(f"Its data is in {settings.DATA_DIR}")
        lines.extend(owner.first_run_notice(base_url=settings.PUBLIC_URL or here))
        return "\n".join(lines)
