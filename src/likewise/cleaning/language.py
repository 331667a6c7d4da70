"""Tells texts that are plainly not English, by their script or their small words.

It asks for signs of another language, not for signs of English, which names, product titles, code
and logs lack too.
"""

import re

from likewise.text.recipes import stop_words

# Articles, pronouns, prepositions and auxiliaries, less those that are also common in English text.
_SMALL_WORDS = {
    "German": """der die das dem ein eine einen einem einer und ist sind nicht ich sie wir es mit
        auf für von zu zum zur im aus bei nach wird werden wurde kann wie sich auch mein meine
        meinen mir mich habe haben oder aber wenn dass noch nur kein keine bitte warum über""",
    "French": """le la les un une des du de et est sont je il elle nous vous ils pas ne que qui
        dans sur avec mon mes ce cette au aux été être où à suis pourquoi votre ai""",
    "Spanish": """el la los las un una del de en es está están que qué por para con mi su se lo al
        cómo como pero puedo tengo muy dónde cuando este esta""",
    "Portuguese": """os um uma da dos das de em é não que para com meu minha eu você por como
        está são ao na foi posso""",
    "Italian": """il lo la gli le un una di del della che è sono non con mio mia si nel sul da
        perché questo ho più posso""",
    "Dutch": """het een de en van ik niet zijn mijn dat voor met op te je wij hoe wat kan heb
        naar ook maar wordt""",
    "Nordic": "och og jag jeg är er inte ikke det att på för til som har ett en av af kan hur",
    "Polish, Czech": "nie się jest na że jak czy dla mój moje mogę jsem není je se pro ale co",
    "Turkish": "bir ve bu için ile değil nasıl ben mi mı çok ne neden",
    "Indonesian": "yang dan tidak saya ini itu dengan untuk di ke dari bisa ada apa",
    "Finnish, Hungarian": "ja ei että olen miten minun voi ole az egy nem hogy és",
    "Romanian, Vietnamese": "și nu este în cu să pe không tôi của và là có được",
}
_LANGUAGES = [frozenset(words.split()) for words in _SMALL_WORDS.values()]
_FOREIGN = frozenset().union(*_LANGUAGES)
_ALSO_FOREIGN = frozenset("a o y i in an am do no me so was will to on as is we".split())
_IN_NAMES = frozenset("de del della der des di du da das dos el al la las le los van von".split())
_LAST_LATIN, _MORE_LATIN = "\u02ff", ("\u1e00", "\u1eff")
_READ = 400  # Characters of a text.


def is_foreign(text: str) -> bool:
    text = text[:_READ]
    if not text.isascii() and max(text) > _LAST_LATIN:
        letters = [letter for letter in text if letter.isalpha()]
        others = sum(x > _LAST_LATIN and not _MORE_LATIN[0] <= x <= _MORE_LATIN[1] for x in letters)
        if others > 1 and others * 3 > len(letters):
            return True
    words = [word.strip(".,;:!?¿¡\"'()") for word in text.split()]
    # Past the first word, a capital marks a name or an abbreviation.
    small = {*words[1:], *(word.lower() for word in words[:1])}
    if not small & _FOREIGN:
        return False
    signs = max(len(small & language) for language in _LANGUAGES)
    signs += any(word.islower() and re.search("[ß-öø-ž]", word) is not None for word in words)
    english = len(small & stop_words() - _ALSO_FOREIGN)
    others = sum(word.isalpha() and word.islower() for word in words if word not in _IN_NAMES)
    is_name = small & _FOREIGN <= _IN_NAMES and others < 4
    return signs >= 2 and signs > english and not is_name
