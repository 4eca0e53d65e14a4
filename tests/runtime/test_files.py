import os

import pytest

from fdrcore import InputError
from fdrcore.runtime.files import write_whole


def test_a_write_that_fails_leaves_the_previous_file(tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "links.csv").write_bytes(b"before")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8192, limits[1]))
    try:
        with pytest.raises(InputError, match="Cannot write"):
            write_whole(path, bytes(20_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"before"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX links and modes")
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_whole(link, b"after")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"after", 0o600)
