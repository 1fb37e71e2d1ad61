"""Which of the corpus's topics teach the encoder, and which are kept for the heads."""

from zlib import crc32

from revtools.records import Record


def for_encoder(record: Record, share: float = 1) -> bool:
    topic = record["topic"].encode()
    return crc32(topic) % 4 != 0 and crc32(topic + b" share") % 1000 < 1000 * share
