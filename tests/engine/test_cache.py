"""The cache saves time, and nothing that is wrong with it costs a repair."""

import os
import pwd

import pytest

from repairer.core import cache as caching
from repairer.core.cache import Cache, content_key
from repairer.engine.options import cache_folder


@pytest.mark.parametrize("damage", [b"", b"42", b'{"a": 1}', b"[[1]]\n[[1]]", b"\xff", None])
def test_an_entry_that_was_not_stored_under_its_key_is_a_miss(tmp_path, damage):
    cache, key, other = Cache(tmp_path), content_key(1), content_key(2)
    cache.put("rows", key, [["a", 1]])
    cache.put("rows", other, True)
    assert cache.get("rows", key) == [["a", 1]]
    misplaced = (tmp_path / "rows" / other).read_bytes()
    (tmp_path / "rows" / key).write_bytes(misplaced if damage is None else damage)
    assert cache.get("rows", key) is None


def test_the_entries_used_longest_ago_go_and_nothing_else_does(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_MOST_BYTES", 35_000)
    cache, keys = Cache(tmp_path), [content_key(number) for number in range(5)]
    for age, key in enumerate(keys[:4]):
        cache.put("rows", key, "x" * 10_000)
        os.utime(tmp_path / "rows" / key, (age, age))
    (tmp_path / "rows/notes.txt").write_text("x" * 50_000)
    for name in ("rows/notes.txt", "pruned"):
        os.utime(tmp_path / name, (0, 0))

    cache.get("rows", keys[0])
    cache.put("rows", keys[4], "x" * 10_000)

    assert set(os.listdir(tmp_path / "rows")) == {keys[0], keys[3], keys[4], "notes.txt"}


def test_a_user_with_no_home_folder_has_no_cache(monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "REPAIR_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    assert cache_folder() is None
