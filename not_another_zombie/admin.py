from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.web.admin import StrictAdmin
from not_another_zombie.cards import CARDS
from not_another_zombie.models import Box


@admin.register(Box)
class BoxAdmin(StrictAdmin):
    list_display = ("__str__", *CARDS)
    fieldsets = [
        (
            None,
            {
                "fields": CARDS,
                "description": _(
                    "Count the cards in your box: 18 in all, with 3 weapons and 1 to 12 zombies. "
                    "More zombies make shorter games. Matches under way keep their deck. "
                    "Delete this to go back to the default deck."
                ),
            },
        )
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not Box.objects.exists()
