"""From wherever a file is to its bytes, and from bytes to text."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO, TextIOWrapper
from os import PathLike
from pathlib import Path
from typing import IO, Any

from fdrcore.errors import InputError
from fdrcore.limits import MAX_BYTES, MAX_GRAPH_BYTES, check_bytes, room_to_expand

Source = str | PathLike[str] | bytes | IO[Any]

ZIP = b"PK\x03\x04"
MANIFEST = "fdrcore-analysis.json"  # the first file in the archive of a saved analysis
DAMAGE = (EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)
UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
# Those that Excel and text editors write. Given every encoding, a few accents are too little to choose by.
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gb18030", "cp949")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *CODE_PAGES)


def read_bytes(source: Source, limit: int = MAX_BYTES) -> bytes:
    """The content of a file, unpacked if it is compressed or the only file in a ZIP archive."""
    content = _packed_bytes(source, limit)
    check_bytes(len(content), limit)
    room = room_to_expand(len(content), limit)
    try:
        if unpack := next((UNPACKERS[magic] for magic in UNPACKERS if content.startswith(magic)), None):
            content = unpack(BytesIO(content)).read(room + 1)
            check_bytes(len(content), room, unpacked=True)
        if content.startswith(ZIP):
            with zipfile.ZipFile(BytesIO(content)) as archive:
                check_bytes(sum(member.file_size for member in archive.filelist), room, unpacked=True)
                names = member_names(archive)
                content = archive.read(names[0]) if len(names) == 1 else content
    except InputError:
        raise
    except DAMAGE:
        raise InputError("The file is damaged or cut short, and cannot be unpacked. Save or copy it again.") from None
    if not content or content.isspace():
        raise InputError("The file is empty. Choose another, or export it again.")
    return content


def member_names(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]


def is_analysis(content: bytes) -> bool:
    return content.startswith(ZIP) and MANIFEST.encode() in content[:100]


def _packed_bytes(source: Source, limit: int) -> bytes:
    if isinstance(source, bytes):
        return source
    if hasattr(source, "read"):
        content = source.read(limit + 1)
        return content.encode() if isinstance(content, str) else content
    if not isinstance(source, str | PathLike):
        raise InputError(f"Expected a path, bytes or an open file, not a {type(source).__name__}.")
    try:
        path = Path(source).expanduser()
        check_bytes(path.stat().st_size, limit)
        with path.open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open {str(source)[:200]!r}: {reason}. Give the path of a file.") from None


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with Unix line ends, and its encoding."""
    from chardet import detect

    encoding = encoding or detect(content, max_bytes=len(content), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("The file is not text, and not in any other format that fdrcore reads. Export it as text.")
    try:
        text = TextIOWrapper(BytesIO(content), encoding).read()
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Give a name such as utf-8 or cp1252.") from None
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text. Give its encoding, or save it again as UTF-8.") from None
    return text.removeprefix("\ufeff").replace("\0", "").removesuffix("\x1a"), encoding


def read_text(source: Source) -> str:
    """A network, graph or knowledge file."""
    return decode(read_bytes(source, MAX_GRAPH_BYTES))[0]
