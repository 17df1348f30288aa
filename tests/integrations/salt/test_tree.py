import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from queueconf.core.bundle import pack
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.integrations.salt import tree
from queueconf.integrations.salt.tree import MAX_ENTRIES, open_tree

FILES = {"./pillar/top.sls": b"base: {}", "pillar/a/init.sls": b"x: 1", "pillar/._top.sls": b"\0"}


def tar(files, mode="w", link=""):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        if link:
            entry = tarfile.TarInfo(link)
            entry.type, entry.linkname = tarfile.SYMTYPE, "../outside.sls"
            archive.addfile(entry)
    return data.getvalue()


def opened(data):
    return open_tree([InputFile("upload", data)])


@pytest.mark.parametrize(
    "data", [pack(FILES), *(tar(FILES, mode) for mode in ("w", "w:gz", "w:bz2", "w:xz"))], ids=range(5)
)
def test_each_kind_of_archive_gives_the_same_tree(data):
    found = opened(data)
    assert (found.names, found.file("pillar/a/init.sls").data) == (["pillar/a/init.sls", "pillar/top.sls"], b"x: 1")


def test_a_link_is_not_followed():
    with pytest.raises(InputError, match="is a link"):
        opened(tar(FILES, link="a.sls")).file("a.sls")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pack({"../a.sls": b""}), "outside the tree"),
        (tar({"/a.sls": b""}), "outside the tree"),
        (pack({"a.sls": b"", "./a.sls": b""}), "there twice"),
        (pack(FILES)[:-30], "zip cannot be read"),
        (tar(FILES, "w:gz")[:-30], "not a tar"),
        (gzip.compress(b"x: 1"), "not a tar"),
        (pack({str(number): b"" for number in range(MAX_ENTRIES + 1)}), "limit of 10,000 files"),
    ],
    ids=range(7),
)
def test_what_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        opened(data)


def test_unpacking_stops_at_the_limits(monkeypatch):
    large, data = b" " * (2 << 20), io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.sls", large)
    with pytest.raises(InputError, match="up to 1 MB"):
        opened(data.getvalue()).file("a.sls")
    monkeypatch.setattr(tree, "MAX_TAR_BYTES", 1 << 20)
    with pytest.raises(InputError, match="past the limit of 1 MB"):
        opened(tar({"a.sls": large}, "w:gz"))


def test_an_xz_is_read_to_its_end():
    data = tar({"a.sls": b"a: b", "b.sls": b"a: c"})
    for padding in (b"", bytes(4)):
        streams = lzma.compress(data[:1024]) + padding + lzma.compress(data[1024:])
        assert open_tree([InputFile("a.txz", streams)]).names == ["a.sls", "b.sls"]
    with pytest.raises(InputError, match="cut short"):
        open_tree([InputFile("a.txz", lzma.compress(data)[:-20])])
