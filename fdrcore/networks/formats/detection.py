"""Which network format a file is in, judged by its content."""

import re
from contextlib import suppress
from importlib import import_module

from fdrcore.data.io.sources import Source, read_bytes, read_text
from fdrcore.errors import InputError
from fdrcore.limits import MAX_GRAPH_BYTES
from fdrcore.networks.network import Network

START_BYTES = 1 << 14
_COMMENTS = r"(?:\s|//[^\n]*+|%[^\n]*+|/\*.*?\*/)*+"
# The parsers are slow to import, so each is named here and loaded on use.
_READERS = {
    r"<.*?<(?i:bif|smile)[\s>]|<(?i:bif|smile)[\s>]": ("xml", "read_xml"),
    r"(?:belief|diagnostic)\s+network\b": ("bif", "read_dsc"),
    r"node\s[^{}]*\{[^{}]*?\btype\s*[:=]\s*discrete": ("bif", "read_dsc"),
    r"(?:network|variable)\b[^{},;\t]{0,200}\{": ("bif", "read_bif"),
    rf"(?:net|(?:\w+ +)?(?:node|class)\s+[^\s{{}}]+){_COMMENTS}\{{": ("hugin", "read_hugin"),
}


def _reader_of(text: str) -> tuple[str, str] | None:
    start = text[:START_BYTES]
    return next(
        (names for opening, names in _READERS.items() if re.match(f"(?s){_COMMENTS}(?:{opening})", start)), None
    )


def is_network(content: bytes) -> bool:
    if len(content) <= MAX_GRAPH_BYTES:
        with suppress(InputError):
            content = read_bytes(content, MAX_GRAPH_BYTES)
    # Keywords are ASCII in every encoding, once the zero bytes of UTF-16 are gone.
    return _reader_of(content[:START_BYTES].replace(b"\0", b"").decode("ascii", "ignore")) is not None


def read_network(source: Source) -> Network:
    text = read_text(source)
    if not (reader := _reader_of(text)):
        raise InputError("This is not a network in BIF, XMLBIF, Hugin NET, DSC or XDSL. Export it in one of those.")
    return getattr(import_module(f"fdrcore.networks.formats.{reader[0]}"), reader[1])(text)
