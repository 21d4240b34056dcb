from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from accounts.models import User
from games.models import Match
from games.services import outages
from jackaroo_site.celery import QUEUES
from jackaroo_site.operations import health, metrics
from leaderboard.models import Contender, Ticket
from leaderboard.services import stakes
from tests.support.tables import new_match


@pytest.fixture
def traveller(db):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


def work(*, but=None):
    if but != "sweep":
        outages.note_sweep()
    for queue in QUEUES:
        if but != f"worker:{queue}":
            health.note_pulse(queue)


def figure(name):
    families = text_string_to_metric_families(metrics.exposition().decode())
    return sum(sample.value for family in families for sample in family.samples if sample.name == name)


@pytest.mark.parametrize("part", ["sweep", *(f"worker:{queue}" for queue in QUEUES)])
def test_a_dead_part_shows(traveller, part):
    work()
    assert all(health.parts().values())
    traveller.shift(301)
    work(but=part)
    assert [name for name, is_up in health.parts().items() if not is_up] == [part]


def test_a_turn_is_overdue_only_when_the_server_is_late(traveller):
    for seconds in (-20, 1, 3):
        Match.objects.filter(pk=new_match().pk).update(due_at=timezone.now() - timedelta(seconds=seconds))
    assert (figure("jackaroo_overdue_turns"), figure("jackaroo_tables")) == (1, 3)


def test_the_waits_of_those_in_the_queue_and_of_those_it_has_seated(traveller):
    *seated, waiting = (User.objects.create_user(f"Player {number}") for number in range(5))
    stakes.start_match(seated, "classic", waits=[10, 20, 30, 60])
    Contender.objects.create(user=waiting, ticket=Ticket.objects.create(rule_set="classic"), rating=1500)
    traveller.shift(7)
    assert (figure("jackaroo_queue_wait_seconds"), figure("jackaroo_queue_longest_wait_seconds")) == (30, 7)


def test_a_dead_process_has_no_sockets(traveller):
    for name in ("a", "b"):
        traveller.shift(2)
        outages.note_process(name, {"sockets": {"table": 5}, "moves": [1], "move_seconds": 0.004})
    assert figure("jackaroo_sockets") == 10
    traveller.shift(2)
    assert figure("jackaroo_sockets") == 5
