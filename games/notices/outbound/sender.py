"""The one loop that sends deliveries. Every process runs it, and a row's claim lets one send it.

Each call waits on a thread of its own, which never touches the database. A receiver gets one call
at a time, so one that is slow holds up only its own messages.
"""

import logging
import threading
import time
from collections import Counter
from datetime import datetime, timedelta
from http import HTTPStatus
from queue import Empty, SimpleQueue
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.notices import limits
from games.notices.models import TEST, Delivery, Notice, Subscription, Webhook
from games.notices.outbound import calls
from games.notices.outbound.calls import Answer, Call, Failure
from games.notices.push import messages as pushes
from games.notices.webhooks import messages as webhooks
from games.web.database import is_outage

logger = logging.getLogger(__name__)

# The pauses after the first failure, the second, and so on. After the last it is given up.
PAUSES = [timedelta(seconds=each) for each in (5, 30, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600)]
# If a process dies during a call, another tries again after this long.
CLAIM = timedelta(seconds=6 * limits.CALL_SECONDS)
# How long a round keeps sending a backlog before it lets its job look for new notices.
ROUND_SECONDS = 0.5


class Sender:
    def __init__(self) -> None:
        self.calling: dict[int, Delivery] = {}
        self._answers: SimpleQueue[tuple[Delivery, Answer]] = SimpleQueue()
        # Kept until they are stored, so that the database's outage sends nothing twice.
        self._answered: list[tuple[Delivery, Answer]] = []

    def run(self, now: datetime | None = None) -> None:
        """Starts what is due, and stores the answers that come within a moment."""
        end = time.monotonic() + ROUND_SECONDS
        while True:
            self._store_answers(now or timezone.now())
            if time.monotonic() >= end:
                return
            self._start_due(now or timezone.now())
            if not self.calling:
                return
            try:
                self._answered.append(self._answers.get(timeout=max(end - time.monotonic(), 0)))
            except Empty:
                return

    def _start_due(self, now: datetime) -> None:
        if not (chosen := self._choose(now)):
            return
        due = Delivery.objects.filter(pk__in=chosen, due_at__lte=now)
        rows = due.select_related("webhook", "subscription__device").order_by("pk")
        prepared = [(each, _prepare(each, now)) for each in rows]
        with transaction.atomic():
            claimed = [(each, call) for each, call in prepared if _claim(each, call, now)]
        for delivery, call in claimed:
            if isinstance(call, Call):
                thread = threading.Thread(target=self._call, args=(delivery, call), daemon=True)
                thread.start()
                self.calling[delivery.pk] = delivery

    def _choose(self, now: datetime) -> list[int]:
        """The oldest delivery of each receiver that is free, as far as the limits allow."""
        busy = {(each.webhook_id, each.subscription_id) for each in self.calling.values()}
        services = Counter(d.subscription.service for d in self.calling.values() if d.subscription)
        due = Delivery.objects.filter(due_at__lte=now).order_by("due_at", "pk")
        chosen = []
        for pk, webhook, subscription, endpoint in due.values_list(
            "pk", "webhook", "subscription", "subscription__endpoint"
        ):
            if (webhook, subscription) in busy:
                continue
            if endpoint:
                service = urlsplit(endpoint).netloc
                full = services[service] >= limits.PUSHES_AT_ONCE_PER_SERVICE
                if full or services.total() >= limits.PUSHES_AT_ONCE:
                    continue
                services[service] += 1
            busy.add((webhook, subscription))
            chosen.append(pk)
        return chosen

    def _call(self, delivery: Delivery, call: Call) -> None:
        answer = Answer(failure=Failure.UNREACHABLE)
        try:
            answer = calls.post(call)
        finally:
            self._answers.put((delivery, answer))

    def _store_answers(self, now: datetime) -> None:
        while not self._answers.empty():
            self._answered.append(self._answers.get())
        if self._answered:
            with transaction.atomic():
                for delivery, answer in sorted(self._answered, key=lambda pair: pair[0].pk):
                    _store(delivery, answer, now)
            for delivery, _answer in self._answered:
                del self.calling[delivery.pk]
            self._answered.clear()


def _prepare(delivery: Delivery, now: datetime) -> Call | Delivery.Status:
    """The call to make, or else how the delivery ends."""
    if delivery.expires_at <= now:
        return Delivery.Status.FAILED
    call = None
    try:
        if delivery.webhook:
            call = webhooks.call_for(delivery, delivery.webhook, now)
        elif delivery.subscription:
            call = pushes.call_for(delivery, delivery.subscription, now)
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("The message %s cannot be written.", delivery)
        return Delivery.Status.FAILED
    return call or Delivery.Status.DROPPED


def _claim(delivery: Delivery, call: Call | Delivery.Status, now: datetime) -> bool:
    """False if another process was quicker."""
    row = Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts, due_at__lte=now)
    if not isinstance(call, Call):
        return bool(row.update(status=call, due_at=None))
    delivery.attempts += 1
    return bool(row.update(attempts=delivery.attempts, due_at=now + CLAIM))


def _store(delivery: Delivery, answer: Answer, now: datetime) -> None:
    sent = answer.status is not None and 200 <= answer.status < 300
    gone = answer.status == HTTPStatus.GONE
    if delivery.subscription_id and (gone or answer.status == HTTPStatus.NOT_FOUND):
        Subscription.objects.filter(pk=delivery.subscription_id).delete()
        return
    if gone and delivery.webhook_id:
        Webhook.objects.filter(pk=delivery.webhook_id).update(active=False)
    again = None if sent or gone else _next_attempt(delivery, answer, now)
    ended = Delivery.Status.SENT if sent else Delivery.Status.FAILED
    Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts).update(
        status=Delivery.Status.WAITING if again else ended,
        due_at=again,
        answer=answer.status,
        failure=answer.failure,
    )


def _next_attempt(delivery: Delivery, answer: Answer, now: datetime) -> datetime | None:
    # Whoever pressed Test is waiting to see how it went.
    if delivery.event == TEST or delivery.attempts > len(PAUSES):
        return None
    again = now + max(PAUSES[delivery.attempts - 1], timedelta(seconds=answer.retry_after))
    return again if again < delivery.expires_at else None


def sweep(now: datetime) -> None:
    old = Q(created_at__lt=now - limits.DELIVERIES_KEPT)
    old_push = Q(webhook=None, due_at=None, created_at__lt=now - limits.PUSHES_KEPT)
    Delivery.objects.filter(old | old_push).delete()
    Notice.objects.filter(expires_at__lt=now).delete()
    Subscription.objects.filter(renewed_at__lt=now - limits.UNRENEWED_KEPT).delete()
