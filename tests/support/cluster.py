"""Several server processes that are one service, on a PostgreSQL database and a Redis."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.support.parts import Redis
from tests.support.server import Server


class Cluster:
    def __init__(self, folder, database_url, **environment):
        self.database_url = database_url
        self.redis = Redis()
        self.environment = {
            "DATABASE_URL": database_url,
            "REDIS_URL": self.redis.url,
            "GAMENIGHT_SECRET_KEY": "the key that the processes of a test cluster have in common",
            **environment,
        }
        # A folder each, as on two machines.
        self.servers = [Server(folder / name, **self.environment) for name in ("one", "two")]

    @property
    def log(self):
        return "".join(server.log for server in self.servers)

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.redis)
            for server in self.servers:
                stack.callback(server.kill)
            # Together and on an empty database, so every cluster also races to migrate.
            with ThreadPoolExecutor() as threads:
                list(threads.map(Server.start, self.servers))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()
