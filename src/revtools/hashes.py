"""The one hash. Ids, keys, seals and cards that users have saved rest on it, so it must not change."""

import hashlib


def digest(data: str | bytes, length: int = 64) -> str:
    return hashlib.sha256(data.encode(errors="surrogatepass") if isinstance(data, str) else data).hexdigest()[:length]
