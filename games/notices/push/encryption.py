"""Web Push's encryption (RFC 8291), and its proof of who is sending (VAPID, RFC 8292)."""

import base64
import secrets
from datetime import datetime, timedelta

import msgspec
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.crypto import salted_hmac

CURVE = ec.SECP256R1()
RECORD_BYTES = 4096
AUTH_BYTES = 16
TOKEN_LIFETIME = timedelta(hours=12)


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decode(text: str) -> bytes:
    """Takes either alphabet of base64, padded or not. Raises ValueError."""
    bare = text.rstrip("=")
    return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)


def browser_key(text: str) -> ec.EllipticCurvePublicKey:
    """Raises ValueError."""
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decode(text))


def encrypt(
    message: bytes,
    *,
    p256dh: str,
    auth: str,
    own_key: ec.EllipticCurvePrivateKey | None = None,
    salt: bytes | None = None,
) -> bytes:
    """One `aes128gcm` record. The key and the salt are new for each message."""
    own_key, salt = own_key or ec.generate_private_key(CURVE), salt or secrets.token_bytes(16)
    theirs, ours = browser_key(p256dh), _point(own_key.public_key())
    shared = own_key.exchange(ec.ECDH(), theirs)
    material = _derive(shared, decode(auth), b"WebPush: info\0" + _point(theirs) + ours, 32)
    key = _derive(material, salt, b"Content-Encoding: aes128gcm\0", 16)
    nonce = _derive(material, salt, b"Content-Encoding: nonce\0", 12)
    header = salt + RECORD_BYTES.to_bytes(4) + bytes([len(ours)]) + ours
    return header + AESGCM(key).encrypt(nonce, message + b"\2", None)


def public_key() -> str:
    return encode(_point(_server_key().public_key()))


def authorization(*, audience: str, subject: str, now: datetime) -> str:
    claims = {"aud": audience, "sub": subject, "exp": int((now + TOKEN_LIFETIME).timestamp())}
    parts = ({"typ": "JWT", "alg": "ES256"}, claims)
    signed = ".".join(encode(msgspec.json.encode(part)) for part in parts)
    r, s = decode_dss_signature(_server_key().sign(signed.encode(), ec.ECDSA(hashes.SHA256())))
    return f"vapid t={signed}.{encode(r.to_bytes(32) + s.to_bytes(32))}, k={public_key()}"


def _server_key() -> ec.EllipticCurvePrivateKey:
    """It follows from the secret key, so every process and every backup has the same one."""
    digest = salted_hmac("games.notices.vapid", "", algorithm="sha256").digest()
    # 255 bits are always below the curve's order.
    return ec.derive_private_key(int.from_bytes(digest) // 2 + 1, CURVE)


def _point(key: ec.EllipticCurvePublicKey) -> bytes:
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _derive(secret: bytes, salt: bytes, info: bytes, length: int) -> bytes:
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)
