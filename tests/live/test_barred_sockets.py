import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts.sockets.consumer import CLOSE_RELOAD
from clubs.models import Club, Membership
from tests.support.people import sign_up
from tests.support.visitor import Visitor


def invitation_of(page):
    return Club.objects.get(code=page.split("/")[2]).invitation_url


def latest_member(page):
    return Membership.objects.filter(club__code=page.split("/")[2]).latest("pk").pk


def test_a_bar_closes_the_sockets_that_are_open_and_refuses_new_ones(site):
    owner, rude = sign_up(Visitor(site.url), "Mubarak", "mubarak@example.com"), Visitor(site.url)
    club = owner.post("/clubs/new/", name="Majlis").headers["Location"]
    rude.post(site.run(invitation_of, club))
    code = owner.start(f"{club}table/")
    cup = owner.post("/tournaments/new/", name="Cup", club=club.split("/")[2]).headers["Location"]
    rude.post(f"/t/{code}/room/sit/", seat=1)
    with owner.table(code) as host, rude.table(code) as seated, rude.connect(f"/ws{cup}") as following:
        assert seated.expect("view")["seat"] == 1
        following.expect("changed")
        owner.post(f"{club}members/", do="bar", id=site.run(latest_member, club))
        for socket in (seated, following):
            with pytest.raises(ConnectionClosed) as closed:
                socket.expect("nothing more")
            assert closed.value.rcvd.code == CLOSE_RELOAD
        host.expect("table", lambda table: table["seats"][1] is None)
    for path in (f"/ws/t/{code}/", f"/ws{cup}"):
        with pytest.raises(InvalidStatus):
            rude.connect(path)
