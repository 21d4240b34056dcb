import socket

import pytest

from jackaroo_site.embedded import network


@pytest.mark.parametrize("host", ["0.0.0.0", "::"] if socket.has_dualstack_ipv6() else ["0.0.0.0"])
def test_listening_everywhere_answers_at_the_addresses_that_are_printed(host):
    assert "127.0.0.1" in network.names_for(host)
    with network.listen(host, 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()
