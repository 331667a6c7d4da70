import errno

import pytest


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (ZeroDivisionError(), 3, "a fault in likewise"),
        (MemoryError(), 2, "not enough memory"),
        (BrokenPipeError(errno.EPIPE, "closed"), 141, ""),
    ],
)
def test_a_failure_never_ends_with_a_results_status(command, monkeypatch, error, status, words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("likewise.jobs.score.compare.choose_model", fail)
    outcome = command("compare", "a", "b")
    assert outcome.status == status
    assert words in outcome.err
