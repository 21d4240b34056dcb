import httpx
import pytest
from servestatic import ServeStaticASGI

from jackaroo_site import assets
from jackaroo_site.assets import PathSend
from tests.support import loops

SCRIPT = "// جاكارو\n".encode() * 10_000  # Wider than Brotli's window.


@pytest.mark.parametrize(
    ("method", "headers", "encoding", "body"),
    [
        pytest.param("GET", {"Accept-Encoding": "identity"}, None, SCRIPT, id="plain"),
        pytest.param("GET", {"Accept-Encoding": "gzip"}, "gzip", SCRIPT, id="gzip"),
        pytest.param("GET", {"Accept-Encoding": "gzip, br"}, "br", SCRIPT, id="brotli"),
        pytest.param("GET", {"Accept-Encoding": "identity", "Range": "bytes=3-8"}, None, SCRIPT[3:9], id="range"),
        pytest.param("HEAD", {"Accept-Encoding": "identity"}, None, b"", id="head"),
    ],
)
def test_a_file_comes_as_it_is_asked_for(tmp_path, method, headers, encoding, body):
    assets._write(tmp_path / "table.js", SCRIPT)
    transport = httpx.ASGITransport(PathSend(ServeStaticASGI(None, root=tmp_path)))
    response = loops.run(
        httpx.AsyncClient(transport=transport).request(method, "http://site/table.js", headers=headers)
    )
    assert (response.headers.get("Content-Encoding"), response.content) == (encoding, body)
