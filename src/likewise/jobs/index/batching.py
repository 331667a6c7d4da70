"""Answers the queries of many threads together."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")


@dataclass(eq=False)
class _Ticket(Generic[Question, Answer]):
    question: Question
    answer: Answer | None = None


class Batcher(Generic[Question, Answer]):
    """One thread at a time answers every question that is waiting, its own included.

    Most of a lone query's time is Python's, which threads cannot share but a batch can. No thread
    waits for a batch to fill, so one that is alone loses nothing.
    """

    def __init__(self) -> None:
        self._changed, self._is_busy = threading.Condition(), False
        self._waiting: list[_Ticket[Question, Answer]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Batcher, ()  # A copy of an index has no threads waiting.

    def ask(
        self, question: Question, answer_all: Callable[[list[Question]], list[Answer]]
    ) -> Answer:
        """If `answer_all` fails, its caller gets the error, and the other threads try again."""
        own: _Ticket[Question, Answer] = _Ticket(question)
        with self._changed:
            self._waiting.append(own)
            try:
                self._changed.wait_for(lambda: own.answer is not None or not self._is_busy)
            finally:
                self._waiting.remove(own)
            if own.answer is not None:
                return own.answer
            batch = [own, *(ticket for ticket in self._waiting if ticket.answer is None)]
            self._is_busy = True
        try:
            answers = answer_all([ticket.question for ticket in batch])
            for ticket, answer in zip(batch, answers, strict=True):
                ticket.answer = answer
            return answers[0]
        finally:
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
