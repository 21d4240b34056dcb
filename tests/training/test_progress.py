from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts import signals
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from games import engine
from games.models import Review
from games.services import reviews, turns
from tests.support.people import new_user
from tests.support.tables import new_match, play_out
from training import progress
from training.collection import write_choice
from training.models import Mistake, Progress
from training.services import mistakes

pytestmark = pytest.mark.django_db


def reviewed_as(user, accuracy, *, winner=0, rules=engine.CLASSIC, **summary):
    turns.end(match := new_match(user, rules=rules), winner=winner)
    seat = {"accuracy": accuracy, "choices": 20, "cards": 30, "skill": -10, "costs": {"kill": 6, "wall": 2}} | summary
    Review.objects.create(match=match, status="done", packed=b"x", summary=[seat] * rules.players)
    return match


@pytest.fixture
def learner(client):
    """A guest whose random play has been reviewed."""
    client.force_login(guest := create_guest())
    Review.objects.create(match=play_out(new_match(guest, rules=engine.DUELS["classic"])))
    reviews.work()
    return guest


def ids_of(mistake):
    view = mistakes.view_of(mistake)
    ids = {write_choice(view, move): move_id for move_id, move in enumerate(view.moves)}
    return ids[mistake.answers[0]], ids[mistake.played]


def test_train_shows_each_game_apart_with_the_cards_part_and_the_dearest_errors(client):
    client.force_login(user := new_user("Noura"))
    assert client.get("/train/").context["lately"] is None
    reviewed_as(user, 20, rules=engine.DUELS["classic"])
    for accuracy, winner in [(40, 1), (64, 0)]:
        reviewed_as(user, accuracy, winner=winner)
    reviewed_as(user, 100, choices=1)
    found = client.get("/train/").context["lately"]
    assert ([dot.accuracy for dot in found["dots"]], found["accuracy"], found["like"].key) == ([40, 64], 52, "hedgehog")
    assert (found["wins"], found["even_wins"], found["cards"]) == (1, 0.8, 75)
    assert [(cost["theme"], cost["share"]) for cost in found["costs"]] == [("kill", 75), ("wall", 25)]
    assert client.get("/train/?game=classic_duel").context["lately"]["accuracy"] == 20
    assert "measured in Classic" not in client.get("/train/?game=classic_duel").text
    reviewed_as(user, 50, rules=engine.GAMES["joker"])
    assert "measured in Classic" in client.get("/train/").text


def test_others_see_accuracy_on_a_profile_only_if_its_player_chooses(client):
    client.force_login(user := new_user("Noura"))
    match = reviewed_as(user, 73.4)
    assert client.get(f"/t/{match.code}/accuracy.json").json() == {"accuracy": [73.4] * 4}
    for fields, is_shown in [({"shown": "on"}, True), ({}, False)]:
        client.post("/train/accuracy/", fields)
        assert ("73%" in Client().get("/players/Noura/").text) == is_shown
        assert "73%" in client.get("/history/").text


def test_a_mistake_comes_back_days_later_until_it_is_right_first_time(client, learner):
    Mistake.objects.exclude(pk=(mistake := Mistake.objects.earliest("pk")).pk).delete()
    address, (right, wrong) = f"/train/mistakes/{mistake.pk}/", ids_of(mistake)
    with time_machine.travel(timezone.now()) as traveller:
        for tries, is_learnt in [([wrong, right], False), ([right], True)]:
            assert client.get("/train/mistakes/").url == "/train/"
            traveller.shift(timedelta(days=2, minutes=1))
            assert client.get("/train/mistakes/").url == address
            assert client.get(address).context["task"]["state"] == {"tries_left": 3, "change": 0, "day": None}
            states = [client.post(address, {"move": move}).json() for move in tries]
            assert (states[-1]["solved"], states[-1]["answer"], bool(states[-1]["reason"])) == (True, right, True)
            assert Mistake.objects.get().learnt == is_learnt
        traveller.shift(timedelta(days=3))
        assert not progress.due_mistakes(learner.pk)
    assert not Progress.objects.exists()
    assert Client().get(address).status_code == 404


def test_mistakes_and_accuracy_follow_a_guest_to_an_account_its_download_and_its_end(learner):
    count = Mistake.objects.count()
    merge(learner, user := new_user("Noura"))
    data = {name: rows for _, part in signals.data_requested.send(None, user=user) for name, rows in part.items()}
    assert (len(data["mistakes"]), len(data["accuracy"])) == (count, 1)
    assert 0 < count <= mistakes.A_GAME
    delete_account(user)
    assert not Mistake.objects.exists()
