from rest_framework.request import Request
from rest_framework.views import APIView

from games.web import lanes


class PersonChangeView(APIView):
    """Its POST touches all that a person has, so it waits for a turn in the lane for that."""

    def before_transaction(self, request: Request) -> None:
        """With an `Idempotency-Key` the whole POST is one transaction, where nothing may wait."""
        lanes.PEOPLE.enter()
