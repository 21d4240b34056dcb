import pytest
from django.test import Client

from accounts.models import User
from accounts.selectors.export import all_data
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from games import engine
from games.bots.characters import CHARACTERS
from games.models import Match
from games.refusals import HintUnrates
from games.selectors import messages
from games.selectors.schedule import By
from games.services import bot_turns, dealing, presence, resigning
from tests.support.people import new_user
from tests.support.tables import arrange, fresh, win
from training.models import Progress
from training.services import solo

pytestmark = pytest.mark.django_db


def begin(user, bot="", players=2):
    match = solo.play(user, bot, players)
    dealing.deal(match)
    return fresh(match)


def standing(user):
    progress = Progress.objects.of(user.pk)
    return progress.beaten, progress.solo_rating


def test_beating_a_bot_opens_the_next_and_moves_the_rating_by_what_was_shown():
    match = begin(user := create_guest())
    shown = match.seats[0].rating
    assert (match.seats[1].name, match.seats[1].rating["rating"]) == ("Soos", CHARACTERS["chick"].rating)
    assert win(match).seats[0].rating["change"] == shown["win"]
    assert standing(user) == (1, shown["rating"] + shown["win"])
    win(begin(user, "chick"))
    assert standing(user)[0] == 1
    assert [player.character for player in begin(user, players=4).seats.values()] == ["", "turtle", "", "turtle"]


@pytest.mark.parametrize(
    ("fields", "status"), [({"bot": " Turtle"}, 403), ({"bot": "owl"}, 400), ({"players": "3"}, 400)]
)
def test_a_bot_that_is_not_open_is_refused(client, fields, status):
    assert client.post("/train/play/", fields).status_code == status
    assert not Match.objects.exists()


def test_a_second_game_cannot_be_started_to_escape_the_first(client):
    first = client.post("/train/play/", {"players": "٤"}).url
    assert client.post("/train/play/", {"players": "2"}).url == first
    assert Match.objects.get().rules.players == 4


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("way_out", [presence.leave, resigning.resign_alone, None])
def test_walking_away_is_a_loss_and_no_bot_plays_meanwhile(clock, way_out, players):
    match = arrange(begin(user := create_guest(), players=players).code, "5,20/40/-/-", "2H 3S")
    if way_out:
        way_out(match.pk, user.pk)
    else:
        presence.arrive(match.pk, user.pk, "tab")
        presence.depart(match.pk, user.pk, "tab")
        clock.run(23 * 3600)
        assert (fresh(match).is_playing, fresh(match).version) == (True, match.version)
        clock.run(2 * 3600)
    assert standing(user) == (0, Progress().solo_rating + match.seats[0].rating["loss"])
    assert user.results.get().outcome == "lost"


def test_a_hint_must_be_agreed_to_and_then_a_win_counts_for_nothing():
    match = arrange(begin(user := create_guest()).code, "5,20/40/-/-", "2H 3S")
    with pytest.raises(HintUnrates):
        bot_turns.ask_for_hint(match.pk, user.pk, match.version)
    assert not fresh(match).seats[0].took_hint
    bot_turns.ask_for_hint(match.pk, user.pk, match.version, unrated=True)
    win(fresh(match))
    assert standing(user) == (0, Progress().solo_rating)


def test_a_hint_wipes_out_no_loss_even_on_signing_in():
    match = arrange(begin(guest := create_guest()).code, "5,20/40/-/-", "2H 3S")
    bot_turns.ask_for_hint(match.pk, guest.pk, match.version, unrated=True)
    resigning.resign_alone(match.pk, guest.pk)
    lost = (0, Progress().solo_rating + match.seats[0].rating["loss"])
    assert standing(guest) == lost
    merge(guest, user := new_user("Noura"))
    assert standing(user) == lost


def test_signing_in_leaves_one_game_on_the_ladder_and_says_so():
    own, theirs = begin(user := new_user("Noura")), begin(guest := create_guest())
    merge(guest, user)
    assert (list(Match.objects.live()), fresh(theirs).status) == ([own], "void")
    assert (user.notifications.get().data["code"], standing(user)) == (own.code, (0, Progress().solo_rating))


@pytest.mark.parametrize("key", CHARACTERS)
def test_everybody_in_a_game_of_four_has_a_name_of_their_own(key):
    Progress.objects.create(user=(user := create_guest()), beaten=8)
    seats = [messages.seat_fields(player)["name"] for player in begin(user, key, players=4).seats.values()]
    assert [len({names[language] for names in seats}) for language in ("en", "ar")] == [4, 4]


@pytest.mark.parametrize("key", CHARACTERS)
def test_each_character_makes_its_own_move_at_a_live_table(key):
    Progress.objects.create(user=(user := create_guest()), beaten=8)
    match = arrange(begin(user, key).code, "5,50/44,20/-/-", "2H 3S", "6C 9D AC", turn=1)
    view = engine.seat_view(match.state, 1)
    bot_turns.think(match.pk, match.revision) if CHARACTERS[key].thinks else bot_turns.move_for(match, By.BOT)
    assert fresh(match).state.board == engine.board_after(view.board, view.moves[CHARACTERS[key](view)])


def test_a_guests_games_count_for_the_account_and_go_with_it():
    user, guest, twin = new_user("Noura"), create_guest(), create_guest()
    for player in (user, twin):
        win(begin(player), team=1)
    for player in (guest, twin):
        win(begin(player))
    merge(guest, user)
    assert standing(user) == standing(twin)
    assert all_data(user)["training"]["beaten"] == 1
    running = begin(user)
    delete_account(user)
    assert not Progress.objects.filter(user=user.pk).exists()
    assert (fresh(running).winner, User.objects.filter(username="Noura").count()) == (1, 0)


def test_the_home_page_offers_the_next_step_and_makes_no_guest():
    page = Client(headers={"Accept-Language": "ar"}).get("/").text
    assert "اهزم صوص" in page
    assert not User.objects.exists()
