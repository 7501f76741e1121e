"""The results page says what the kept records do."""

import shutil
import subprocess
import sys

from tests.kit import ROOT


def test_the_page_is_what_the_records_give(tmp_path):
    page = ROOT / "docs" / "results.md"
    (copy := tmp_path / "results.md").write_text(page.read_text().replace("100/100", "0/100"))
    records = shutil.copytree(ROOT / "benchmarks" / "records", tmp_path / "records")
    script = [sys.executable, ROOT / "benchmarks" / "results.py"]
    subprocess.run([*script, "--page", copy, "--records", records], check=True)
    assert copy.read_text() == page.read_text()
