"""How ./dev web fetches pinned sources and stamps its steps, with a local server for Debian's."""

import hashlib
import io
import sys
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
sys.path.insert(0, str(ROOT / "scripts"))

from web import sources, steps  # noqa: E402


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def pin(data):
    sha256, sha1 = hashlib.sha256(data).hexdigest(), hashlib.sha1(data).hexdigest()
    return sources.Source("lib", "1.0", "pool/lib_1.0+dfsg.tar.gz", sha256, sha1, [])


GOOD = archive({"lib-1.0/lib.c": b"good"})
OTHER = archive({"lib-1.0/other.c": b"other"})
SOURCE = pin(GOOD)
ON_FIRST, ON_SECOND = f"/first/{SOURCE.path}", f"/second/{SOURCE.path}"
ON_SNAPSHOT = f"/snapshot/file/{SOURCE.sha1}"


class Debian:
    """Two mirrors and a snapshot archive."""

    def __init__(self, folder):
        self.folder = folder
        self.files = {}
        self.asked = []
        self.missing_bytes = 0
        debian = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                debian.asked.append(self.path)
                data = debian.files.get(self.path, b"")
                self.send_response(200 if data else 404)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data[: len(data) - debian.missing_bytes])

        self.server = HTTPServer(("127.0.0.1", 0), Handler)

    def fetch(self, source=SOURCE):
        origin = f"http://127.0.0.1:{self.server.server_port}"
        sources.fetch(source, self.folder, [f"{origin}/first/", f"{origin}/second"], f"{origin}/snapshot")

    def tree(self):
        return {file.name: file.read_bytes() for file in self.folder.glob("lib/*")}


@pytest.fixture
def debian(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    debian = Debian(tmp_path / "sources")
    threading.Thread(target=debian.server.serve_forever, args=[0.01]).start()
    with debian.server:
        yield debian
        debian.server.shutdown()


def test_source_is_fetched_once_and_again_when_its_pin_changes(debian):
    debian.files[ON_FIRST] = GOOD
    debian.fetch()
    debian.fetch()
    assert (debian.asked, debian.tree()) == ([ON_FIRST], {"lib.c": b"good"})
    debian.files[ON_FIRST] = OTHER
    debian.fetch(pin(OTHER))
    assert debian.tree() == {"other.c": b"other"}


def test_snapshot_comes_after_mirrors_that_lack_the_file_or_have_another(debian):
    debian.files = {ON_SECOND: OTHER, ON_SNAPSHOT: GOOD}
    debian.fetch()
    assert (debian.asked, debian.tree()) == ([ON_FIRST, ON_SECOND, ON_SNAPSHOT], {"lib.c": b"good"})


def test_wrong_hash_is_refused_and_nothing_is_written(debian):
    debian.files = dict.fromkeys([ON_FIRST, ON_SECOND, ON_SNAPSHOT], OTHER)
    with pytest.raises(SystemExit, match=f"(?s)lib 1.0.*not {SOURCE.sha256}.*DRUSE_DEBIAN_MIRROR"):
        debian.fetch()
    assert not debian.folder.exists()


def test_download_that_is_cut_short_leaves_the_older_tree(debian):
    debian.files[ON_FIRST] = GOOD
    debian.fetch()
    debian.files[ON_FIRST], debian.missing_bytes = OTHER, 10
    with pytest.raises(SystemExit, match="IncompleteRead"):
        debian.fetch(replace(SOURCE, sha256=pin(OTHER).sha256))
    assert debian.tree() == {"lib.c": b"good"}


def test_archive_that_reaches_outside_its_folder_leaves_nothing(debian):
    debian.files[ON_FIRST] = escaping = archive({"lib-1.0/lib.c": b"", "../outside.c": b""})
    with pytest.raises(tarfile.FilterError):
        debian.fetch(pin(escaping))
    assert list(debian.folder.iterdir()) == []


def test_interrupted_step_is_current_for_neither_recipe(tmp_path):
    output = tmp_path / "output"
    with steps.making(output, "old"):
        output.touch()
    assert steps.is_current(output, "old")
    with pytest.raises(KeyboardInterrupt), steps.making(output, "new"):
        output.touch()
        raise KeyboardInterrupt
    assert not steps.is_current(output, "old")
    assert not steps.is_current(output, "new")


def test_mirror_is_the_one_named_or_else_those_of_apt(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("DRUSE_DEBIAN_MIRROR", raising=False)
    assert sources.debian_mirrors() == []
    known = "http://a.test/debian/ http://a.test/debian-security/ http://a.test/debian/ http://b.test/ubuntu/"
    (tmp_path / "apt-get").write_text(f"#!/bin/sh\necho {known}\n")
    (tmp_path / "apt-get").chmod(0o755)
    assert sources.debian_mirrors() == ["http://a.test/debian/"]
    monkeypatch.setenv("DRUSE_DEBIAN_MIRROR", "http://c.test/mirror")
    assert sources.debian_mirrors() == ["http://c.test/mirror"]
