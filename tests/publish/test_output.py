import json

import pytest

from proofpress.base.errors import InputError
from proofpress.publish import output
from proofpress.publish.output import INVENTORY, File
from support.projects import files_in


def update_folder(folder, files):
    output.update_folder(folder, {path: File.of(data) for path, data in files.items()})


def test_only_what_changed_is_written_and_only_our_files_are_removed(tmp_path):
    update_folder(tmp_path, {"same": b"1", "changed": b"1", "old/page": b"1"})
    (tmp_path / "CNAME").write_bytes(b"theirs")
    inode = (tmp_path / "same").stat().st_ino
    update_folder(tmp_path, {"same": b"1", "changed": b"2"})
    assert sorted(file.name for file in tmp_path.iterdir()) == ["CNAME", "changed", INVENTORY, "same"]
    assert (tmp_path / "changed").read_bytes() == b"2"
    assert (tmp_path / "same").stat().st_ino == inode


def test_a_file_of_someone_else_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_bytes(b"theirs")
    with pytest.raises(InputError, match=r"did not write:\n  index\.html"):
        update_folder(tmp_path, {"other": b"1", "index.html": b"ours"})
    assert files_in(tmp_path) == {"index.html": b"theirs"}


def test_nothing_outside_the_folder_is_touched(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside"
    update_folder(outside, {"file": b"theirs"})
    update_folder(site, {})
    (site / "link").symlink_to(outside)
    (site / INVENTORY).write_text(json.dumps({"version": 1, "files": ["../outside/file", "link/file"]}))
    update_folder(site, {})
    with pytest.raises(InputError):
        update_folder(site, {"link/new": b"1"})
    assert files_in(outside).keys() == {"file", INVENTORY}
