from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.models import Block
from accounts.refusals import Refusal
from accounts.selectors.notifications import inbox
from accounts.services import blocks, sanctions
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest
from games.models import Match
from games.services import dealing, outages, turns
from games.services import presence as table
from leaderboard.models import Conduct, Contender, RatingChange, ReadyCheck, Ticket
from leaderboard.selectors import admission, queue
from leaderboard.services import matchmaking, queueing
from leaderboard.signals import match_made
from tests.support.people import new_user
from tests.support.ranked import (
    accept,
    befriend,
    check_of,
    finish,
    play,
    players,
    run_queue,
    search,
    search_together,
)


def queuing():
    return [contender.user for contender in Contender.objects.filter(match=None).order_by("pk")]


def marked():
    return [conduct.user for conduct in Conduct.objects.order_by("pk")]


def news(user):
    return " ".join(str(entry.text) for entry in inbox(user.pk))


@pytest.fixture
def asked(four, time):
    """Four in a ready check, which their pages show."""
    search(*four)
    matchmaking.run_pass()
    run_queue(time, 2, *four)
    assert all(map(check_of, four))
    return four


def test_four_who_accept_are_seated_at_a_ranked_table_and_cannot_queue_until_it_ends(asked):
    accept(*asked)
    match = Match.objects.get()
    assert (match.is_ranked, match.turn_seconds, match.rules.rounds_to_win) == (True, 25, 1)
    assert queueing.keep_place(asked[0].pk) == {"phase": "playing", "url": match.get_absolute_url(), "starting": True}
    with pytest.raises(Refusal):
        queueing.join(asked[0], "joker")
    dealing.deal(match)
    finish(match)
    queueing.join(asked[0], "joker")
    assert (queuing(), ReadyCheck.objects.count()) == ([asked[0]], 0)


def test_addresses_are_handed_over_when_the_match_is_made_and_not_kept(four, time, request):
    heard = []
    match_made.connect(listen := lambda addresses, **kwargs: heard.append(addresses))
    request.addfinalizer(lambda: match_made.disconnect(listen))
    for user in four:
        queueing.join(user, "classic", address=f"hash{user.pk}")
    run_queue(time, 2, *four)
    accept(*four)
    assert heard == [{user.pk: f"hash{user.pk}" for user in four}]
    assert not Contender.objects.exclude(address="")


def test_ranked_is_for_the_registered_and_with_a_mail_server_the_verified(db, settings):
    unverified = new_user("Noura", verified=False)
    queueing.join(unverified, "classic")
    settings.JACKAROO_SENDS_MAIL = True
    queueing.join(new_user("Salem"), "classic")
    sanctions.impose(barred := new_user("Badr"), "bar", "Boosting", lasts=timedelta(days=1))
    for user in (create_guest(), unverified, barred):
        with pytest.raises(Refusal):
            queueing.join(user, "joker")


def test_a_second_tab_keeps_the_place_and_another_rule_set_replaces_it(four):
    first = queueing.join(four[0], "classic")
    assert queueing.join(four[0], "classic") == first
    queueing.join(four[0], "joker")
    assert [ticket.rule_set for ticket in Ticket.objects.all()] == ["joker"]


def test_rule_sets_do_not_mix_and_each_counts_its_own(four, time):
    search(*four[:3])
    search(four[3], rule_set="joker")
    run_queue(time, 4, *four)
    assert not ReadyCheck.objects.exists()
    assert queue.searching_counts() == {"classic": 3, "joker": 1}


def test_a_closed_tab_is_not_paired_and_leaves_the_queue_but_a_reload_keeps_its_place(four, time):
    search(*four)
    queueing.depart(four[0].pk)
    queueing.depart(four[1].pk)
    run_queue(time, 28, *four[2:])
    assert (queuing(), ReadyCheck.objects.count()) == (four, 0)
    run_queue(time, 4, *four[1:])
    assert (queuing(), marked()) == (four[1:], [])


def test_those_who_accepted_keep_their_place_when_a_check_runs_out(asked, time):
    since = Ticket.objects.first().since
    accept(*asked[:3])
    run_queue(time, 12, *asked)
    assert check_of(asked[0])
    run_queue(time, 2, *asked)
    assert (queuing(), marked(), check_of(asked[0])) == (asked[:3], asked[3:], None)
    assert {ticket.since for ticket in Ticket.objects.all()} == {since}
    assert "did not accept" in news(asked[3])


def test_declining_ends_the_check_at_once_and_a_late_answer_changes_nothing(asked):
    check = check_of(asked[0])
    accept(*asked[:2])
    queueing.leave(asked[3].pk)
    for user in asked:
        queueing.accept_ready_check(user.pk, check)
    assert (queuing(), marked(), Match.objects.count()) == (asked[:3], asked[3:], 0)
    assert not Contender.objects.filter(accepted=True)


def test_a_question_that_never_reached_a_page_earns_no_mark(four, time):
    search(*four)
    matchmaking.run_pass()
    run_queue(time, 16, *four[:3])
    assert marked() == four[:3]
    assert "not accepted in time" in news(four[3])


def test_our_downtime_costs_nobody_a_place_or_a_mark(asked, time):
    accept(asked[0])
    time.shift(timedelta(minutes=20))
    matchmaking.run_pass()
    assert queueing.keep_place(asked[1].pk)["check"]["left"] == 15
    run_queue(time, 16, *asked[:2])
    assert (queuing(), marked()) == (asked, [])


def test_nor_does_a_dead_web_server_while_the_matchmaker_runs_on(asked, time):
    run_queue(time, 60)
    assert (queuing(), marked(), ReadyCheck.objects.count()) == (asked, [], 0)


def serve(time, seconds, processes, *open_pages):
    """As `run_queue`, in a cluster of which these processes live."""
    for _ in range(seconds // 2):
        run_queue(time, 2, *open_pages)
        for name in processes:
            outages.note_process(name, {})
        outages.note_sweep()


@pytest.mark.parametrize("dies_after", [2, 8, 10])
def test_nor_does_one_web_process_of_two_that_dies_during_a_check(asked, time, dies_after):
    accept(*asked[:2])
    serve(time, dies_after, ["a", "b"], *asked)
    serve(time, 40, ["a"], *asked[:2])
    assert (queuing(), marked(), ReadyCheck.objects.count()) == (asked, [], 0)


def test_in_a_sound_cluster_a_missed_check_still_counts(asked, time):
    accept(*asked[:3])
    serve(time, 18, ["a", "b"], *asked)
    assert (queuing(), marked()) == (asked[:3], asked[3:])


def test_nor_does_a_restart_that_closes_every_socket_cost_a_place(four, time):
    search(four[0])
    serve(time, 2, ["a"], four[0])
    queueing.depart(four[0].pk)
    serve(time, 60, [])
    assert queuing() == four[:1]


def test_an_invitation_outlasts_its_senders_page_who_then_has_time_to_come_back(four, time):
    befriend(*four[:2])
    ticket = queueing.invite(four[0], four[1], "classic")
    queueing.depart(four[0].pk)
    run_queue(time, 120)
    queueing.accept_invitation(four[1], ticket.pk)
    run_queue(time, 28, four[1])
    assert queuing() == four[:2]
    run_queue(time, 4, four[1])
    assert queuing() == []


def test_two_friends_queue_as_a_pair_and_sit_opposite(four, time):
    search(four[1])  # Which their friend's invitation replaces.
    search_together(four[0], four[1])
    search_together(four[2], four[3])
    assert news(four[1]) == ""
    run_queue(time, 2, *four)
    accept(*four)
    match = Match.objects.get()
    assert [player.user for player in match.humans] == [four[0], four[2], four[1], four[3]]
    assert match.stakes.filter(chose_partner=True).count() == 6


def test_an_invitation_is_only_for_that_friend_and_searches_for_nobody_meanwhile(four, time):
    with pytest.raises(Refusal):
        queueing.invite(four[0], four[1], "classic")
    befriend(four[0], four[1])
    ticket = queueing.invite(four[0], four[1], "classic")
    assert "invites you to a ranked match" in news(four[1])
    with pytest.raises(queueing.InvitationGone):
        queueing.accept_invitation(four[2], ticket.pk)
    search(*four[1:])
    run_queue(time, 2, *four)
    assert not ReadyCheck.objects.exists()
    time.shift(timedelta(minutes=5))
    run_queue(time, 2, *four)
    assert (queuing(), news(four[1])) == (four[1:], "")
    assert "did not answer" in news(four[0])


@pytest.mark.parametrize("part", [queueing.drop, delete_account, lambda user: queueing.leave(user.pk)])
def test_a_pairs_search_ends_when_either_goes(four, part):
    search_together(four[0], four[1])
    part(four[1])
    assert (queuing(), marked()) == ([], [])
    assert "Your partner left" in news(four[0])


def test_dropping_a_player_from_a_check_marks_nobody_and_keeps_the_others_places(asked):
    queueing.drop(asked[0])
    assert (queuing(), marked(), ReadyCheck.objects.count()) == (asked[1:], [], 0)


def test_only_the_five_latest_blocks_rule_out_an_opponent(four, time):
    for other in [four[1], *players(4, "Other")]:
        Block.objects.create(blocker=four[0], blocked=other)
    search(*four)
    run_queue(time, 2, *four)
    assert not ReadyCheck.objects.exists()
    Block.objects.create(blocker=four[0], blocked=players(1, "Sixth")[0])
    run_queue(time, 2, *four)
    accept(*four)
    match = Match.objects.get()
    assert match.player_for(four[0].pk).seat % 2 != match.player_for(four[1].pk).seat % 2


def test_a_block_made_during_the_check_is_honoured(asked):
    blocks.block(asked[0], asked[1])
    accept(*asked)
    assert (Match.objects.count(), queuing()) == (0, asked)


@pytest.fixture
def stood_up(asked, time):
    """The first of the four never came to the table. Gives when they all began to search."""
    since = Ticket.objects.first().since
    accept(*asked)
    time.shift(timedelta(seconds=30))
    match = Match.objects.get()
    for user in asked[1:]:
        table.arrive(match.pk, user.pk, "tab")
    with transaction.atomic():
        dealing.stop_waiting(Match.objects.lock(match.pk))
    return since


def test_a_match_that_somebody_never_comes_to_marks_them_and_rates_nobody(asked, stood_up):
    assert (marked(), RatingChange.objects.count(), Contender.objects.count()) == (asked[:1], 0, 0)


def test_those_who_came_get_their_place_back_for_five_minutes(asked, stood_up, time):
    assert [queueing.join(user, "classic").since for user in asked] == [timezone.now(), *[stood_up] * 3]
    search_together(asked[1], asked[2])
    assert queue.contender_of(asked[1].pk).ticket.since == stood_up
    assert queueing.join(asked[3], "joker").since == timezone.now()
    time.shift(timedelta(minutes=5, seconds=1))
    assert queueing.join(asked[3], "classic").since == timezone.now()


def test_a_match_that_was_dealt_keeps_nobody_a_place(four, time):
    play(four)
    time.shift(timedelta(seconds=5))
    assert queueing.join(four[0], "classic").since == timezone.now()


def test_bans_begin_at_the_second_offence_grow_to_three_days_and_say_why(four):
    minutes = []
    for _ in range(8):
        play(four, abandoned=[0])
        minutes.append((Conduct.objects.get().ban_left or timedelta(0)) // timedelta(minutes=1))
    assert minutes == [0, 10, 30, 120, 720, 1440, 4320, 4320]
    with pytest.raises(admission.QueueBan) as refused:
        queueing.join(four[0], "classic")
    assert "You left a ranked match" in refused.value.message
    assert "for 3 days" in refused.value.message


def test_a_ban_ends_and_marks_fade_with_finished_games_and_with_time(four, time):
    for _ in range(3):
        play(four, abandoned=[0])
    time.shift(timedelta(minutes=30))
    admission.check(four[0])
    for _ in range(5):
        play(four)
    assert Conduct.objects.get().marks_at(timezone.now()) == 2
    time.shift(timedelta(days=14))
    play(four, abandoned=[0])
    assert Conduct.objects.get().ban_left is None


def test_an_inviter_does_not_wait_for_a_friend_whom_the_queue_refuses(four):
    for _ in range(2):
        play(four, abandoned=[1])
    befriend(*four[:2])
    ticket = queueing.invite(four[0], four[1], "classic")
    with pytest.raises(admission.QueueBan):
        queueing.accept_invitation(four[1], ticket.pk)
    assert queueing.keep_place(four[0].pk) == {"phase": "idle"}
    assert "Your friend cannot play" in news(four[0])


def test_nor_for_one_who_is_seated_in_another_match(asked):
    befriend(inviter := players(1, "Inviter")[0], asked[0])
    queueing.invite(inviter, asked[0], "classic")
    accept(*asked)
    assert queuing() == []
    assert "Your friend cannot play" in news(inviter)


def test_a_pair_keeps_its_place_when_one_misses_the_check_unless_that_earns_a_ban(four, time):
    def miss_a_check():
        run_queue(time, 14, *four)
        accept(four[0], *four[2:])
        run_queue(time, 20, *four)

    search_together(*four[:2])
    search(*four[2:])
    miss_a_check()
    waiting = queueing.keep_place(four[0].pk)
    assert (waiting["phase"], queuing(), marked()) == ("inviting", [four[0], *four[2:]], [four[1]])
    assert "invites you" in news(four[1])
    queueing.accept_invitation(four[1], waiting["ticket"])
    assert queueing.keep_place(four[0].pk)["waited"] >= 25

    miss_a_check()
    assert queuing() == four[2:]
    assert "Your partner did not accept" in news(four[0])


def test_a_seat_that_was_given_up_is_not_offered_back(client, asked):
    accept(*asked)
    turns.forfeit(Match.objects.get().player_for(asked[0].pk), "resigned")
    pages = []
    for user in asked[:2]:
        client.force_login(user)
        pages.append(client.get("/ranked/").text)
    assert ["Back to your game" in page for page in pages] == [False, True]
    assert "You left your ranked match" in pages[0]


def test_two_who_invite_each_other_are_one_pair_however_often_they_tap(four):
    one, other = four[:2]
    befriend(one, other)
    tickets = [queueing.invite(*pair, "classic") for pair in [(one, other), (other, one)] * 2]
    assert set(tickets) == {Ticket.objects.get(invited=None)}
    assert (queuing(), news(one), news(other)) == ([one, other], "", "")
