"""Writing a file so that a failure leaves the previous one as it was."""

import errno
import os
import shutil
from pathlib import Path
from secrets import token_hex

from fdrcore.errors import InputError


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the file, and then rename."""
    try:
        target = Path(path).expanduser()
        if target.exists() and not target.is_file():  # a pipe or a device, which renaming would remove
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)
    except OSError as error:
        raise write_error(path, error) from None


def write_error(destination: object, error: OSError) -> InputError:
    remedy = "Free some space, or choose another place" if error.errno == errno.ENOSPC else "Choose another place"
    return InputError(f"Cannot write {destination}: {error.strerror}. {remedy}.")


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # renaming asks only for the folder's permission
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".fdrcore-{token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
