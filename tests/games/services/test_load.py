"""Under load the site turns new tables away, and its work shrinks."""

from datetime import timedelta

import pytest
from celery import current_app
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from accounts.services.guests import create_guest
from games.models import Match, Player
from games.refusals import SiteFull, StaleVersion
from games.services import capacity, countdowns, raw_sql, sweep, turns
from leaderboard.models import Ticket
from tests.support.people import new_user
from tests.support.tables import arrange, fresh, new_match, play_turn


@pytest.fixture
def sent(monkeypatch):
    """The tasks that are sent, which no worker takes."""
    tasks = []
    monkeypatch.setattr(current_app._get_current_object(), "send_task", lambda *task, **_: tasks.append(task))
    countdowns._booked.clear()
    return tasks


def bots_to_move(tables, *, level="medium", deserted=False):
    matches = [new_match() for _ in range(tables)]
    Match.objects.filter(pk__in=[match.pk for match in matches]).update(bot_level=level)
    Player.objects.filter(match__in=matches).exclude(user=None).update(held=deserted)
    return [arrange(match.code, "5/30,40/-/-", "2H 3H", "2S 3S", turn=1) for match in matches]


def moved(matches):
    return sum(fresh(match).version > match.version for match in matches)


class TestAFullSite:
    @pytest.mark.parametrize("path", ["/play/bots/", "/play/now/", "/play/friends/"])
    def test_opens_no_table_and_makes_no_guest_but_keeps_what_was_chosen(self, client, clock, path):
        bots_to_move(capacity.MOST_LATE_TABLES)
        clock.skip(2)
        before = Match.objects.count(), User.objects.count()
        response = client.post(path, {"rules": "joker", "level": "hard"})
        assert response.status_code == 503
        assert 10 <= int(response["Retry-After"]) <= 20
        assert 'name="rules" value="joker"' in response.text
        assert (Match.objects.count(), User.objects.count()) == before

    def test_lets_a_player_back_to_their_seat(self, client, db):
        client.force_login(player := create_guest())
        table = new_match(player).get_absolute_url()
        capacity.note_full("of a test")
        assert f'href="{table}"' in client.post("/play/bots/").text
        assert client.get(table).status_code == 200

    def test_takes_nobody_into_the_ranked_queue(self, client, db):
        client.force_login(new_user("Noura"))
        capacity.note_full("of a test")
        page = client.post("/ranked/join/", {"rules": "classic"}, follow=True)
        assert str(SiteFull.message) in page.text
        assert not Ticket.objects.exists()

    def test_lets_the_crowd_in_slowly_once_it_has_caught_up_and_then_freely(self, client, clock):
        def let_in():
            return sum(client.post("/play/friends/").status_code == 302 for _ in range(12))

        capacity.note_full("of a test")
        assert let_in() == 0
        clock.skip(capacity.FULL_SECONDS + 1)
        assert let_in() == 10
        clock.skip(6)
        assert let_in() == 10
        clock.skip(capacity.WARY_SECONDS)
        assert let_in() == 12

    @pytest.mark.parametrize(("attended", "deserted"), [(capacity.MOST_LATE_TABLES - 1, 0), (1, 10)])
    def test_is_not_one_with_a_few_late_tables_or_only_deserted_ones(self, client, clock, attended, deserted):
        bots_to_move(attended)
        bots_to_move(deserted, deserted=True)
        clock.skip(5)
        assert client.post("/play/bots/").status_code == 302


def test_one_task_moves_every_bot_of_its_moment(clock, sent):
    matches = bots_to_move(5)
    for match in matches:
        countdowns._booked.clear()  # As if each were booked by another process.
        countdowns.book(match.pk, match.revision, match.due_at)
    ((name, (slot,)),) = sent
    assert name == "games.run_slot"
    clock.skip(1)
    sweep.run_slot(slot)
    sweep.run_slot(slot)
    assert [fresh(match).version - match.version for match in matches] == [1] * 5


def test_the_sweep_queues_a_late_table_once_until_its_task_is_taken_for_lost(clock, sent):
    bots_to_move(3)
    for _ in range(4):
        clock.skip(1)
        sweep.sweep()
    assert len(sent) == 3
    clock.skip(3)
    sweep.sweep()
    assert len(sent) == 6


def test_a_hard_bot_that_is_waiting_to_think_is_not_queued_again(clock, sent):
    (match,) = bots_to_move(1, level="hard")
    for _ in range(3):
        clock.skip(1)
        sweep.run_due(match.pk, match.revision)
        sweep.sweep()
    assert sent == [("games.think", (match.pk, match.revision))]


def test_deserted_tables_wait_while_people_do_and_then_take_a_few_turns_at_a_time(clock, sent):
    deserted, (attended,) = bots_to_move(6, deserted=True), bots_to_move(1)
    clock.skip(3)
    sweep.run_slot(int(attended.due_at.timestamp() / countdowns.SLOT_SECONDS))
    sweep.sweep()
    assert (moved([attended]), moved(deserted), sent) == (1, 0, [])

    Match.objects.filter(pk=attended.pk).update(due_at=None)
    clock.skip(4)
    sweep.sweep()
    assert len(sent) == sweep.DESERTED_A_SWEEP


def test_a_slow_bot_takes_nothing_from_the_next_players_clock(clock):
    match = arrange(new_match().code, "5,20/-/-/70,60", "2H 3H", turn=3)
    clock.skip(40)
    assert play_turn(match).deadline >= timezone.now() + timedelta(seconds=match.turn_seconds)


def test_a_move_made_from_an_old_reading_overwrites_nothing(db):
    (match,) = bots_to_move(1)
    as_read = raw_sql.read(match.pk)
    Match.objects.filter(pk=match.pk).update(revision=F("revision") + 1, paused_at=timezone.now())
    with pytest.raises(StaleVersion):
        turns.play_move(match.pk, seat=1, version=match.version, move_id=0, revision=match.revision, as_read=as_read)
    assert fresh(match).snapshot == match.snapshot
    assert not match.turns.filter(version__gt=match.version).exists()
