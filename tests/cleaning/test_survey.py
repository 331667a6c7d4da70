import pytest

from likewise.cleaning.language import is_foreign
from likewise.cleaning.survey import count_cluttered, count_foreign, survey_sample

PLAIN = {
    "titles": ["Hello Kitty Backpack & Lunch Box {}", "De'Longhi La Specialista EC{} Espresso"],
    "names": ["María de la Cruz {}", "Ludwig van der Rohe {}", "Zoë Müller {}"],
    "code": ["@cache\ndef f{}(*a, **k):\n\n    return a < b & c", "del x[{}]; y = List<T>()"],
    "logs": ["ERROR: worker {} failed\n\tat a.b.C.<init>(C.java:12)", "INFO GET /de/en?id={}&a=1"],
}


@pytest.mark.parametrize("forms", PLAIN.values(), ids=PLAIN)
def test_plain_data_raises_no_alarm(forms):
    sample = survey_sample([form.format(number) for number in range(300) for form in forms])
    assert (count_cluttered(sample).found, count_foreign(sample).found) == (0, 0)


@pytest.mark.parametrize(
    "form",
    [
        "<p>Room {} is cold</p>",
        "Room {} isn&#39;t warm, and it has been like that for the whole of this long week",
        "Room {} is cold. Kind regards, Ana Moreau",
        "You are a caretaker. Question: Is room {} cold?",
    ],
)
def test_clutter_is_noticed_wherever_in_the_file_it_is(form):
    texts = [f"Door {number}" for number in range(600)] + list(map(form.format, range(400)))
    count = count_cluttered(survey_sample(texts))
    assert count.is_much
    assert count.found / count.checked == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    "text",
    [
        "Ich kann mich nicht anmelden",
        "Je ne peux pas me connecter",
        "¿Dónde está mi tarjeta?",
        "Não consigo entrar na minha conta",
        "Ik kan niet inloggen",
        "Я не могу войти",
        "ログインできません",
    ],
)
def test_other_languages_are_noticed(text):
    assert is_foreign(text)


def test_german_pairs_are_told_from_english_ones(data):
    for name, column, expected in (("sts_german", 0, True), ("products", 0, False)):
        lines = (data / f"dev/work/{name}.tsv").read_text("utf-8").splitlines()
        sample = survey_sample([line.split("\t")[column] for line in lines])
        assert count_foreign(sample).is_much == expected
