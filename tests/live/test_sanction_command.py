import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts.sockets.consumer import CLOSE_RELOAD
from tests.support.people import sign_up
from tests.support.visitor import Visitor


def test_a_command_from_the_shell_reaches_sockets_that_are_already_open(site):
    def sanction(action):
        done = site.manage("sanction", "Rashid", action, "--reason", "Insults")
        assert done.returncode == 0, done.stderr

    rude = sign_up(Visitor(site.url), "Rashid", "rashid@example.com")
    code = rude.start()
    with rude.table(code) as socket, Visitor(site.url).table(code) as watcher:
        socket.send(type="chat", text="before")
        watcher.expect("chat")

        sanction("mute")
        socket.send(type="chat", text="muted")
        assert "Insults" in socket.expect("error")["message"]

        sanction("ban")
        with pytest.raises(ConnectionClosed) as closed:
            socket.expect("nothing")
        assert closed.value.rcvd.code == CLOSE_RELOAD
        while not (watcher.receive().get("seats") or [{}])[0].get("held"):
            pass
        for path in (f"/ws/t/{code}/", "/ws/me/"):
            with pytest.raises(InvalidStatus):
                rude.connect(path)

        sanction("lift")
        with rude.table(code) as again:
            again.send(type="chat", text="after")
            watcher.expect("chat")
        assert [line["text"] for line in watcher.heard if line["type"] == "chat"] == ["before", "after"]
