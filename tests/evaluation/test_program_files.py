import os
import subprocess

import pytest

from tampkit import UsageError
from tampkit.evaluation.program_files import read_folder, read_whole
from tampkit.runs.journal import write_tree
from tampkit.sandbox.limits import PROGRAM_BYTES, PROGRAM_FILES


@pytest.fixture
def folder(tmp_path):
    write_tree(tmp_path / "p", {"approach.py": b"a", "lib/table.json": b"[]"})
    return tmp_path / "p"


def test_links_and_special_files_are_never_followed(folder, tmp_path):
    write_tree(tmp_path / "host", {"secret": b"secret"})
    (folder / "file").symlink_to(tmp_path / "host" / "secret")
    (folder / "lib" / "dir").symlink_to(tmp_path / "host")
    os.mkfifo(folder / "pipe")
    program = read_folder(folder)
    assert set(program.files) == {"approach.py", "lib/table.json"}
    assert set(program.left_out) == {"file", "lib/dir", "pipe"}
    with pytest.raises(UsageError, match="is a link"):
        read_whole(folder)


def test_runs_environments_and_hidden_files_are_not_part_of_a_program(folder):
    junk = ["runs/a/run.json", "runs/a/episodes.jsonl", "env/pyvenv.cfg", ".env", "__pycache__/a"]
    write_tree(folder, dict.fromkeys(junk, b""))
    assert set(read_whole(folder).files) == {"approach.py", "lib/table.json"}


def test_over_the_size_limit_an_agent_keeps_its_code_and_a_user_is_refused(folder):
    with (folder / "a dump.npy").open("wb") as file:
        file.truncate(PROGRAM_BYTES * 100)
    assert set(read_folder(folder).files) == {"approach.py", "lib/table.json"}
    with pytest.raises(UsageError, match=r"a dump\.npy does not fit in a program's 32 MiB"):
        read_whole(folder)


def test_too_many_files_are_refused(folder):
    write_tree(folder, {f"data/{n}": b"" for n in range(PROGRAM_FILES)})
    with pytest.raises(UsageError, match="2000 files"):
        read_whole(folder)


def test_the_hash_can_be_checked_with_sha256sum(folder):
    script = "sha256sum approach.py lib/table.json | sha256sum"
    printed = subprocess.check_output(script, shell=True, cwd=folder, text=True)
    assert read_folder(folder).sha256() == printed.split()[0]
