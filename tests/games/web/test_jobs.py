import threading

from django.db import OperationalError

from games.web import jobs


def test_a_job_is_repeated_whatever_became_of_its_last_run(caplog):
    stopping, outcomes = threading.Event(), [ValueError("a slip"), OperationalError("away"), None]

    def tidy_up():
        if error := outcomes.pop(0):
            raise error
        stopping.set()

    jobs.repeat(jobs.Job(tidy_up, seconds=0), stopping)
    assert outcomes == []
    assert [(record.getMessage(), bool(record.exc_info)) for record in caplog.records] == [
        ("The job tidy_up is waiting: a slip", True),
        ("The job tidy_up is waiting: away", False),
    ]


def test_accounts_are_swept_by_a_job():
    assert "sweep_accounts" in [job.work.__name__ for job in jobs.registered]
