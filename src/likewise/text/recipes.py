"""What is done to a text's words before their vectors are summed. See docs/paper.md."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TypeAlias

from likewise.errors import InputError
from likewise.text.tagging import Word, tag
from likewise.text.tokens import tokenise

Tagger: TypeAlias = Callable[[tuple[str, ...]], Sequence[Word]]


@dataclass(frozen=True, slots=True)
class Recipe:
    name: str
    content_words: bool = False
    lemmas: bool = False
    no_stop_words: bool = False
    sif: bool = False  # Lower case first, frequency weights, centring and whitening.

    @property
    def needs_tagger(self) -> bool:
        return self.content_words or self.lemmas

    @property
    def any_case(self) -> bool:
        """Whether a word may take the vector of the same word in another case."""
        return self.sif or self.lemmas

    def steps(self, text: str, tagger: Tagger = tag) -> list[tuple[str, list[str]]]:
        """Each step's name, and the words after it."""
        words = tokenise(text)
        steps = [("tokenise", words)]
        tagged = tagger(tuple(words)) if self.needs_tagger else ()
        if self.content_words:
            tagged = [word for word in tagged if word.is_content]
            steps.append(("content words", words := [word.text for word in tagged]))
        if self.lemmas:
            steps.append(("lemmatise", words := [word.lemma for word in tagged]))
        if self.no_stop_words:
            stop = stop_words()
            steps.append(("drop stop words", [word for word in words if word.lower() not in stop]))
        return steps


PAPER_RECIPES = tuple(
    Recipe(name + suffix, content_words, lemmas, no_stop_words=bool(suffix))
    for suffix in ("", "-nostop")
    for name, content_words, lemmas in (
        ("run1", True, False),
        ("run2", True, True),
        ("run3", False, False),
        ("run3-lemma", False, True),
    )
)
SIF = Recipe("sif", sif=True)
RECIPES = {recipe.name: recipe for recipe in (*PAPER_RECIPES, SIF)}


def find_recipe(name: str) -> Recipe:
    found = RECIPES.get(str(name).strip().lower())
    if found is None:
        raise InputError(f'there is no recipe "{name}". Choose one of {", ".join(RECIPES)}.')
    return found


@cache
def stop_words() -> frozenset[str]:
    """NLTK's English list, in its version of 179 words."""
    return frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())
