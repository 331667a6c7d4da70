"""A cache in front of an LLM, which reuses an answer only for a question that means the same."""

from collections.abc import Callable

import likewise


class SemanticCache:
    def __init__(self, ask: Callable[[str], str], min_score: float = 4.3) -> None:
        self._ask, self._min_score = ask, min_score
        self._index = likewise.Index()
        self._answers: dict[int | str, str] = {}

    def answer(self, question: str) -> str:
        # A conflict keeps a score under 4, so "10 km" never gets the answer to "20 km".
        if hits := self._index.search(question, 1, min_score=self._min_score):
            return self._answers[hits[0].id]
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
