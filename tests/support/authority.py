"""A certificate authority on loopback."""

import json
import os
import ssl
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx

from jackaroo_site.devtools.cluster.programs import Program, find, free_port, is_listening
from jackaroo_site.devtools.cluster.proxy import _certify
from tests.support.site import or_skip


@contextmanager
def pebble(folder, http, https, *, lifetime=10 * 86_400):
    """Pebble, which seeks its proofs on those ports, and a name server that gives it 127.0.0.1 for every name."""
    acme, roots, dns, control = (free_port() for _ in range(4))
    _certify(certificate := folder / "pebble.pem", key := folder / "pebble.key")
    settings = {
        "listenAddress": f"127.0.0.1:{acme}",
        "managementListenAddress": f"127.0.0.1:{roots}",
        "certificate": str(certificate),
        "privateKey": str(key),
        "httpPort": http,
        "tlsPort": https,
        "certificateValidityPeriod": lifetime,
    }
    (folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
    names = [f"-dns01=127.0.0.1:{dns}", f"-management=127.0.0.1:{control}", "-defaultIPv6="]
    programs = {
        control: ["pebble-challtestsrv", *names, "-http01=", "-https01=", "-tlsalpn01="],
        acme: [or_skip(find, "pebble", package="pebble"), "-config=pebble.json", f"-dnsserver=127.0.0.1:{dns}"],
    }
    variables = {"PATH": os.environ["PATH"], "PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    with ExitStack() as stack:
        for port, command in programs.items():
            program = Program(
                command, log=folder / "pebble.log", is_ready=lambda p=port: is_listening(p), environment=variables
            )
            stack.callback(program.kill)
            program.start()
        own = ssl.create_default_context(cafile=certificate)
        root = httpx.get(f"https://127.0.0.1:{roots}/roots/0", verify=own, trust_env=False).text
        url, trusting = f"https://127.0.0.1:{acme}/dir", ssl.create_default_context(cadata=root)
        # The socket client would read TLS 1.3's late tickets on one thread as it wrote on another, and lose its line.
        trusting.maximum_version = ssl.TLSVersion.TLSv1_2
        yield SimpleNamespace(
            http=http,
            https=https,
            url=url,
            certificate=certificate,
            key=key,
            trusting=trusting,
            variables={"JACKAROO_ACME_URL": url, "JACKAROO_ACME_ROOT": certificate},
        )
