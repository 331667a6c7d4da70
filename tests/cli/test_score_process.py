"""What only shows in a process of its own: pipes, terminals, signals and a full disk."""

import os
import signal
import subprocess
import sys
import time

import pytest

pty = pytest.importorskip("pty", reason="needs a Unix")
resource = pytest.importorskip("resource")

SCORE = [sys.executable, "-m", "likewise", "score"]
ROWS = b"A man is singing a song.\tA man sings.\n" * 60_000  # More than one block.


@pytest.fixture
def pairs(tmp_path, model):
    model.score(["compiles"], ["the kernel"])
    path = tmp_path / "pairs.tsv"
    path.write_bytes(ROWS)
    return path


def test_head_ends_the_command_quietly(pairs):
    with subprocess.Popen([*SCORE, pairs], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert 0 < float(run.stdout.readline()) <= 5
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_stopped_run_leaves_the_earlier_file(stop, pairs):
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Background jobs ignore them.

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": heed_interrupts}
    with subprocess.Popen([*SCORE, "-", "-o", pairs], **pipes) as run:
        run.stdin.write(ROWS * 2)  # Returns once the first block has been scored.
        run.stdin.flush()
        assert len(list(pairs.parent.iterdir())) == 2
        run.send_signal(stop)
        assert run.wait(timeout=60) != 0
        assert b"Traceback" not in run.stderr.read()
    assert pairs.read_bytes() == ROWS
    assert stop == signal.SIGKILL or list(pairs.parent.iterdir()) == [pairs]


@pytest.mark.parametrize("name", ["pairs.tsv", "out.parquet", "out.xlsx"])
def test_a_disk_that_fills_leaves_the_earlier_file(name, pairs):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    output = pairs.with_name(name)
    output.write_bytes(ROWS)
    arguments = [*SCORE, pairs, "-o", output]
    done = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: {output} was not written")
    assert done.stderr.count("\n") == 1
    assert output.read_bytes() == ROWS
    assert set(pairs.parent.iterdir()) == {pairs, output}


@pytest.mark.parametrize("on_terminal", [True, False])
def test_only_a_terminal_gets_a_progress_bar(on_terminal, pairs):
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    settings = {"stdin": subprocess.PIPE, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([*SCORE, "-", "-o", pairs], **settings) as run:
        run.stdin.write(ROWS * 2)
        time.sleep(0.6)  # Short work gets no bar.
    os.write(theirs, b".")
    assert (b"Scoring" in os.read(ours, 1 << 16)) == on_terminal
    os.close(ours)
    os.close(theirs)


def test_a_csv_is_scored_without_importing_pandas(pairs):
    arguments = [sys.executable, "-X", "importtime", *SCORE[1:], pairs, "-o", pairs]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert " pandas" not in done.stderr
