"""Brings any transformer's cosines onto one scale, by what it makes of a few fixed texts."""

from typing import NamedTuple

import numpy as np

from likewise.errors import InputError
from likewise.scoring.careful.reader import plain
from likewise.scoring.scorer import Scorer

# Model-written: a text, the same in other words, and the same in another language.
_TEXTS = (
    (
        "The goalkeeper saved a late penalty.",
        "Near the end, the keeper stopped a penalty kick.",
        "Der Torwart hielt einen späten Elfmeter.",
    ),
    (
        "How long should lentils simmer?",
        "What is the cooking time for lentils?",
        "¿Cuánto tiempo deben cocer las lentejas?",
    ),
    (
        "Interest rates rose again in March",
        "March saw another increase in interest rates",
        "Les taux d'intérêt ont encore augmenté en mars",
    ),
    (
        "my laptop will not connect to the printer",
        "I cannot reach the printer from my notebook",
        "мой ноутбук не подключается к принтеру",
    ),
    (
        "Glaciers carve deep valleys.",
        "Deep valleys are cut by moving ice.",
        "I ghiacciai scavano valli profonde.",
    ),
    (
        "She plays the cello in a quartet.",
        "She is the cellist of a string quartet.",
        "她在四重奏中拉大提琴。",
    ),
    (
        "Book a room for two nights",
        "Reserve a hotel room for a couple of nights",
        "Boek een kamer voor twee nachten",
    ),
    (
        "Is this rash an allergy?",
        "Could my skin be red because I am allergic?",
        "Czy ta wysypka to alergia?",
    ),
    (
        "The senate rejected the treaty.",
        "Senators voted the agreement down.",
        "Senato anlaşmayı reddetti.",
    ),
    (
        "A dog is running along the beach.",
        "A dog races over the sand by the sea.",
        "犬が浜辺を走っている。",
    ),
    (
        "My parcel has not arrived yet",
        "I am still waiting for my package",
        "Minha encomenda ainda não chegou",
    ),
    (
        "The children are painting a fence.",
        "Some kids put paint on a fence.",
        "Barnen målar ett staket.",
    ),
)
# The mean cosines of unrelated and of reworded texts, by the default transformer.
_REFERENCE = (0.019, 0.763)
_TRANSLATED = 0.7  # From this cosine with its translations on, a model is multilingual.


class Calibration(NamedTuple):
    """A transformer's mean cosines for unrelated and for reworded texts."""

    unrelated: float
    reworded: float
    is_multilingual: bool

    def __call__(self, cosines: np.ndarray) -> np.ndarray:
        """Linear between those two, and between the second and 1."""
        low = _REFERENCE[0] + (cosines - self.unrelated) * (_REFERENCE[1] - _REFERENCE[0]) / (
            self.reworded - self.unrelated
        )
        high = 1 - (1 - cosines) * (1 - _REFERENCE[1]) / (1 - self.reworded)
        return np.where(cosines < self.reworded, low, high).astype(np.float32)


def calibrate(transformer: Scorer) -> Calibration:
    texts, reworded, translated = (
        transformer.embed(list(map(plain, x)))[0] for x in zip(*_TEXTS, strict=True)
    )
    cosines = (texts @ reworded.T).astype(float)
    # Rounded, so that the last digits of another CPU give the same model.
    unrelated, alike = (
        round(x.mean(), 3) for x in (cosines[~np.eye(len(texts), dtype=bool)], cosines.diagonal())
    )
    if not unrelated < alike < 1:
        raise InputError(
            f"{transformer.name} does not tell reworded texts from unrelated ones. Name a model "
            "for sentence similarity."
        )
    found = Calibration(float(unrelated), float(alike), False)
    return found._replace(
        is_multilingual=bool(found((texts * translated).sum(axis=1)).mean() >= _TRANSLATED)
    )
