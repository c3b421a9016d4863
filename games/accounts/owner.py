"""How the store's owner gets the first admin login."""

from games.accounts.models import User


def first_run_notice(*, base_url: str) -> list[str]:
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return []
    return [f"There is no admin yet. Run the createsuperuser command, then open {base_url}/admin/"]
