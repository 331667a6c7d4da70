"""A cache in front of an LLM, which reuses an answer only for a question that means the same."""

from collections.abc import Callable

import likewise


class SemanticCache:
    def __init__(self, ask: Callable[[str], str]) -> None:
        self._ask = ask
        self._index = likewise.Index()
        self._answers: dict[int | str, str] = {}

    def answer(self, question: str) -> str:
        # A high score is not enough: "into German" and "into French" before one long text score
        # nearly 5. dedupe finds a twin only where every difference is harmless.
        (twin,) = likewise.dedupe([question], against=self._index).indexed
        if twin is not None:
            return self._answers[twin]
        answer = self._ask(question)
        (id,) = self._index.add([question])
        self._answers[id] = answer
        return answer


if __name__ == "__main__":
    cache = SemanticCache(lambda question: f"(the answer to: {question})")
    for asked in (
        "How far is 10 km in miles?",
        "how far is 10km in miles",
        "How far is 20 km in miles?",
    ):
        print(asked, cache.answer(asked))
