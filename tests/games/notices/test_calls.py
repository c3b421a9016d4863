"""One call, to stand-ins that behave badly."""

import contextlib
import ssl
from datetime import UTC, datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from games.notices import limits
from games.notices.outbound import calls
from games.notices.outbound.calls import Answer
from tests.support.receivers import Receiver


def post(url):
    return calls.post(calls.Call(url, {}, b"hello"))


def test_it_follows_no_redirect_and_uses_no_proxy(receiver, monkeypatch):
    with contextlib.closing(Receiver()) as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        receiver.answers["/old"] = 307, {"Location": f"{receiver.url}/new"}
        assert post(f"{receiver.url}/old") == Answer(307)
        assert post(proxy.url).failure == "not_allowed"
        assert proxy.received == []
    [request] = receiver.received
    assert (request.path, request.body) == ("/old", b"hello")
    assert request.headers.get_all("Host") == [receiver.address]


def test_an_answer_is_bounded_in_bytes_and_in_time(receiver, monkeypatch):
    def flood(stream):
        stream.write(b"HTTP/1.1 200 OK\r\n" + (b"Filler: " + b"x" * 1000 + b"\r\n") * 90 + b"\r\n")
        return receiver.stall(stream)

    def endless_body(stream):
        stream.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999999999\r\n\r\n")
        return receiver.stall(stream)

    def trickle(stream):
        while not receiver.released.wait(0.02):
            stream.write(b"H")

    receiver.answers = {"/flood": flood, "/body": endless_body, "/trickle": trickle}
    assert post(f"{receiver.url}/flood").failure == "garbled"
    assert post(f"{receiver.url}/body") == Answer(200)
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.3)
    assert post(f"{receiver.url}/trickle").failure == "timeout"


def test_https_needs_a_trusted_certificate_for_that_name(settings, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    lasting = datetime(2020, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *lasting)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "stand-in.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(file)
    trusting = calls._tls.__wrapped__()
    monkeypatch.setattr(calls, "_tls", lambda: trusting)
    with contextlib.closing(Receiver(serving)) as receiver:
        named = f"localhost:{receiver.port}"
        settings.OUTBOUND_ALLOW = [named, receiver.address]
        assert post(f"https://{named}/").failure == "certificate"
        trusting.load_verify_locations(file)
        assert post(f"https://{receiver.address}/").failure == "certificate"
        assert post(f"https://{named}/") == Answer(201)
        assert len(receiver.received) == 1
