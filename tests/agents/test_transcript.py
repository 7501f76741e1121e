import subprocess
import sys

from tampkit.agents import transcript
from tampkit.runs import journal


def test_stops_growing_at_its_limit_across_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(transcript, "TRANSCRIPT_BYTES", 100)
    for _ in range(10):
        transcript.Transcript(tmp_path).add({"type": "message", "text": "x" * 30})
    records = journal.read(tmp_path / transcript.FILE, dict)
    assert [record["type"] for record in records] == ["message", "message", "tampkit.full"]


def test_long_and_broken_lines_become_short_text():
    code = """print('{"a": "' + 'x' * 5_000_000 + '"}\\n[1]\\n{"b": 2}', end='')"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        long, broken, last = filter(None, transcript.follow(process))
    assert len(long["text"]) == transcript.TEXT_BYTES
    assert (broken["text"], last) == ("[1]", {"b": 2})
