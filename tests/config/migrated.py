import shutil

from tests.support import parts, server


def migrated(folder):
    """The folder, with a SQLite database that a server need not spend its start on."""
    folder.mkdir(parents=True, exist_ok=True)
    if not parts.ON_POSTGRES:
        shutil.copy(server._migrated_once(), folder)
    return folder
