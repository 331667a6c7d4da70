"""Pairs whose outcome is known: the shared cases, further ones by kind, and random edits."""

import csv
import gzip
import random
import re
from itertools import islice

import numpy as np
import pytest

from likewise import dedupe

# The pairs that are not yet right, by their left text. A pair that becomes right must leave.
KNOWN_MISSES = set()

DIFFERENT = [
    ("Add 3 mL of the buffer", "Add 3 ML of the buffer"),
    ("The pipe is 4 mm wide", "The pipe is 4 Mm wide"),
    ("Total: (€20.00)", "Total: €20.00"),
    ("Change: -$7", "Change: $7"),
    ("Blood group O-", "Blood group O"),
    ("The shelf is 6' long", 'The shelf is 6" long'),
    ("What does ls -r print?", "What does ls -R print?"),
    ("Compute (a + b) * c", "Compute a + b * c"),
    ("See youtu.be/aBcdE", "See youtu.be/abCdE"),
    ("I have a vitamin a deficiency", "I have a vitamin deficiency"),
    ("We read about Charles I in class", "We read about Charles in class"),
    ("Meet me on the 2nd floor", "Meet me on the 2 floors"),
    ("Dissolve the potassium chlorate first", "Dissolve the potassium chlorite first"),
    ("My nephew broke the window", "My niece broke the window"),
    ("Please ring Mr Thomson today", "Please ring Mr Thompson today"),
    ("Fracture of rib", "Fracture of ribs"),
    ("He is the therapist", "He is the the rapist"),
    ("She has a few friends here", "She has few friends here"),
    ("The shop is open on Sundays", "The shop was open on Sundays"),
    ("You must sign the form", "You may sign the form"),
    ("I can pay the bill", "I pay the bill"),
    ("Tom has to pay the bill", "Tom has paid the bill"),
    ("I was paid last week", "I paid last week"),
    ("Bring a pen and a pencil", "Bring a pen or a pencil"),
    ("This is a gift for my mother", "This is a gift from my mother"),
    ("We need the larger box", "We need the largest box"),
    ("I bought a race horse", "I bought a horse race"),
    ("I have a red car and a blue bike", "I have a blue car and a red bike"),
    ("Send it to Tom for Mary", "Send it for Tom to Mary"),
    ("Is the door locked", "The door is locked"),
    ("It has shipped. Call me.", "It has shipped? Call me."),
    ("I saw hepatitis A in patient samples", "I saw hepatitis in a patient samples"),
    ("Run qmake in the folder", "Run make in the folder"),
    ("Convert a name to an address", "Convert an address into a name"),
    (
        "July is the hottest month and May the wettest.",
        "July is the wettest month and May the hottest.",
    ),
    ("What is nettle rash?", "What to do for nettle rash?"),
    ("The limit is 8 kb", "The limit is 8 kB"),
    ("Amount: - $40", "Amount: $40"),
    ("Check the phosphate level in the tank", "Check the phosphite level in the tank"),
    ("My son needs a new passport", "My boy needs a new passport"),
    ("Only I paid the bill", "I paid only the bill"),
    ("I paid for Tom", "I paid Tom"),
    ("El papá está aquí", "El papa está aquí"),
    ("Ich habe ein Auto", "Ich habe kein Auto"),
    ("Bitte erstatten Sie mir den Betrag", "Bitte senden Sie mir die Rechnung"),
    ("我今天去北京", "我明天去北京"),
    ('Read <a href="/terms">this</a> first', 'Read <a href="/prices">this</a> first'),
    ("The area is 10<sup>2</sup> metres", "The area is 102 metres"),
    ("Reduce the dose to 5 mg", "Reduce the dose 5 mg"),
    ("Set a timer for 5 minutes", "Set a timer in 5 minutes"),
    ("The seller is liable to the buyer", "The seller is liable for the buyer"),
    ("The tenant is liable for any damage", "The tenant is liable for this damage"),
    ("The key is on the box", "The key is in the box"),
    ("She was attacked by the dog", "She was attacked with the dog"),
    ("The painting of Picasso was sold", "The painting for Picasso was sold"),
    ("I am the assistant to the manager", "I am the assistant manager"),
    ("Can I check in at noon?", "Can I check at noon?"),
    ("She has a doctor", "She is a doctor"),
    ("The boy was killed", "The boy has killed"),
    ("The students are boring", "The students are bored"),
    ("Who is the president of France?", "Who was the president of France?"),
    ("Stop the server. Delete the files.", "Delete the files. Stop the server."),
    ("Don't, stop", "Don't stop"),
    ("The ticket is in valid form", "The ticket is invalid form"),
    ("He will re-sign today", "He will resign today"),
    ("The level of CO is high", "The level of Co is high"),
    ("Use 5 mM of it", "Use 5 mm of it"),
    ("Upgrade to v1.10", "Upgrade to v1.1"),
    ("Mail ann.lee@example.com", "Mail ann_lee@example.com"),
    ("items[1:]", "items[:1]"),
    ('x = "1"', "x = 1"),
    ("echo $HOME", "echo $home"),
    ("how to use networkx", "how to use network"),
    ("what is a qubit", "what is a quit"),
    ("Who is the father of Tom?", "Who is Tom the father of?"),
    ("I have just one card", "I have one card"),
    ("termynal", "terminal"),
    ("CUNEIFORM SIGN AB", "CUNEIFORM SIGN BA"),
    ("Turkey", "turkey"),
    ("US", "us"),
    ("The clinic has AIDS tests", "The clinic has aids tests"),
    ("C", "c"),
    ("We need Polish remover", "We need polish remover"),
    ("it is made in China", "it is made in china"),
    ("The laser gives 5 mW", "THE LASER GIVES 5 MW"),
    ("Call about orders 1234 5678", "Call about orders 12345678"),
    ("Add 1 T of sugar", "Add 1 t of sugar"),
    ("See section 4(a).", "See section 4(A)."),
    ("/usr/include/xt_MARK.h", "/usr/include/xt_mark.h"),
    ("is_Field", "is_field"),
    ("matchPattern", "MatchPattern"),
    ("The lexer is broken.", "The lever is broken."),
    ("entopic pregnancy", "ectopic pregnancy"),
    ("pprint", "print"),
    ("cos", "cosine"),
    ("a genus of Perdicinae", "a genus of Perdicidae"),
    ("node-has-ansi", "node-ansi"),
    ("ruby-toml-rb", "ruby-tomlrb"),
    ("libpango-1.0-0", "libpango1.0-0"),
    ("int_to_bytes", "int_to_byte"),
    ("Why is the `user` table empty?", "Why is the `users` table empty?"),
    ("select name from user where it is null", "select name from users where it is null"),
    ("SELECT a, b FROM t", "SELECT a b FROM t"),
    ("SELECT * FROM t WHERE name = 'Bob'", "select * from t where name = 'bob'"),
    ("if items is None:", "if item is None:"),
    ("rm -rf / tmp", "rm -rf /tmp"),
    ("8 10 12 14", "810 1214"),
    ("Rooms 101, 102, 103", "Rooms 101102103"),
    ("Take the tablet with water.", "Take the tablets with water."),
    ("The employee's share is taxed.", "The employees' share is taxed."),
    ("The tenant shall pay the costs.", "The tenant will pay the costs."),
    ("Remove this node from the swarm.", "Remove a node from the swarm."),
    ("a size for a large person", "a size for a very large person"),
    ("a call to return", "a return call"),
    ("having an unpleasant smell", "an unpleasant smell"),
    ("ride a bicycle", "riding a bicycle"),
    ("send a message to", "send a message"),
    ("It is a stressed-unstressed foot.", "It is an unstressed-stressed foot."),
    ("Tom worked as a journalist.", "Tom works as a journalist."),
    ("Why didn't you help us?", "Why don't you help us?"),
    ("I cannot eat pork.", "I do not eat pork."),
    ("Can you play chess?", "Do you play chess?"),
    ("I like to swim.", "I want to swim."),
    ("I am also a student.", "I am a student."),
    ("Are you my doctor?", "Are you a doctor?"),
    ("I went there by train.", "I went by train."),
    ("I don't want to eat this.", "I don't want to eat."),
    ("Mary told me that it is late.", "Mary said that it is late."),
    ("Tom didn't have anything to say.", "Tom didn't say anything."),
    ("Thanks for that :(", "Thanks for that"),
]
SAME = [
    ("Refund", "refund", "case, spacing or punctuation"),
    ("LONDON", "London", "case, spacing or punctuation"),
    ("I flew to London", "I flew to london", "case, spacing or punctuation"),
    ("I flew to Turkey", "i flew to turkey", "case, spacing or punctuation"),
    ("How To Roast A Turkey", "How to roast a turkey", "case, spacing or punctuation"),
    ("Amazon", "amazon", "case, spacing or punctuation"),
    ("The Server is down", "The server is down", "case, spacing or punctuation"),
    ("I paid John on 3 May", "I paid john on 3 may", "case, spacing or punctuation"),
    ("Air Max Black/White/Red", "AIR MAX BLACK/WHITE/RED", "case, spacing or punctuation"),
    ("Set of 2 T-Shirts", "Set of 2 t-shirts", "case, spacing or punctuation"),
    ("Shirt Blue (L)", "shirt blue (l)", "case, spacing or punctuation"),
    ("Monitor 144Hz 9.5kW", "MONITOR 144HZ 9.5KW", "case, spacing or punctuation"),
    ("Power bank 10000mAh", "POWER BANK 10000MAH", "case, spacing or punctuation"),
    ("I did not recieve my refund :(", "I did not receive my refund :(", "typo"),
    ("Select button is misssing from the page", "Select button is missing from the page", "typo"),
    ("Drop table legs are borken", "Drop table legs are broken", "typo"),
    ("while paying I got this eror:", "while paying I got this error:", "typo"),
    ("I forgot my PIN", "I forgot my pin", "case, spacing or punctuation"),
    ("Ann_Lee@Example.com", "ann_lee@example.com", "case, spacing or punctuation"),
    ("SELECT id FROM users", "select id from users", "case, spacing or punctuation"),
    ("e-mail", "email", "case, spacing or punctuation"),
    ("020 7946 0958", "02079460958", "case, spacing or punctuation"),
    ("415 555 0132", "4155550132", "case, spacing or punctuation"),
    ("watercolour", "watercolor", "short form or other spelling"),
    ("It is a century old.", "It is a hundred years old.", "same amount, small words"),
    ("password", "pasword", "typo"),
    ("a lack of vitality", "lack of vitality", "small words"),
    ("Returns the sum of the rows.", "Return the sum of the rows.", "word form"),
    ("Ring 020 7946 0958", "Ring 020-7946-0958", "case, spacing or punctuation"),
    ("The web site is down", "The website is down", "case, spacing or punctuation"),
    ("明日 の 会議 は 中止 です", "明日の会議は中止です", "case, spacing or punctuation"),
    ("Où est la gare", "Ou est la gare", "case, spacing or punctuation"),
    ("A study of <em>Salmonella</em> in eggs", "A study of Salmonella in eggs", "markup"),
    ("Salt &amp; pepper isn&#39;t sold here", "Salt & pepper isn't sold here", "markup"),
    ("<h2>Opening hours</h2>", "Opening hours", "markup"),
    ("My order is **very late**", "My order is very late", "case, spacing or punctuation"),
    ("It costs $1.50", "It costs $1.5", "same amount"),
    ("Delivery times in rural areas", "Delivery times in rurla areas", "typo"),
    ("Teh parcel never came", "The parcel never came", "typo"),
    ("Role of <italic>BRCA1</italic> in cancer", "Role of BRCA1 in cancer", "markup"),
    ("Rents In Rural Aeras Of Spain", "Rents In Rural Areas Of Spain", "typo"),
    ("Call +44 20 7946 0958", "Call +44 (20) 7946-0958", "case, spacing or punctuation"),
    ("We do not ship abroad", "We don't ship abroad", "contraction"),
    ("7 Birch Avenue", "7 Birch Ave", "short form or other spelling"),
    ("I ordered three lamps", "I ordered 3 lamps", "same amount"),
    ("How can I change my address?", "How do I change my address", "small words"),
    ("Why isn't my card working?", "Why is my card not working?", "word order"),
    ("I bought a new phone", "I purchased a new phone", "synonym"),
]


def side_by_side(pairs, **options):
    """One run in which each pair is a group of its own."""
    texts = [text for left, right, *_ in pairs for text in (left, right)]
    return dedupe(texts, group_by=np.arange(len(texts)) // 2, **options)


@pytest.mark.filterwarnings("ignore:.*not in English")
@pytest.mark.parametrize("name", ["merging", "reading", "meaning"])
def test_the_shared_cases_merge_only_where_they_should(data, name):
    with open(data.parent / "cases" / f"{name}.tsv", encoding="utf-8") as file:
        _, *cases = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    misses = {
        left
        for expect, left, right, _ in cases
        if expect != "close" and dedupe([left, right]).kept.all() == (expect == "same")
    }
    assert misses == KNOWN_MISSES & {left for _, left, _, _ in cases}


@pytest.mark.filterwarnings("ignore:.*not in English")
def test_each_kind_of_copy_merges_and_is_named():
    found = side_by_side(SAME, clean=False)
    assert [pair for pair, kept in zip(SAME, found.kept[1::2], strict=True) if kept] == []
    assert found.reason[1::2].tolist() == [reason for *_, reason in SAME]


@pytest.mark.filterwarnings("ignore:.*not in English")
def test_no_difference_in_meaning_merges_even_if_the_model_sees_none(given_vectors):
    blind = given_vectors({text: np.ones(2) for pair in DIFFERENT for text in pair})
    for model in (None, blind):
        found = side_by_side(DIFFERENT, model=model, clean=False)
        assert [
            pair for pair, kept in zip(DIFFERENT, found.kept[1::2], strict=True) if not kept
        ] == []
    assert (found.review_with[1::2] >= 0).all()
    assert all('"' in reason for reason in found.reason[1::2])


def test_a_lower_threshold_admits_everyday_words_but_no_names_letters_or_signs():
    pairs = [
        ("The app shows my payment as pending", "The app still shows my payment as pending"),
        ("Please ring Mr Thomson today", "Please ring Mr Thompson today"),
        ("Timetable for tram 7B", "Timetable for tram 7"),
        ("Change: -$7", "Change: $7"),
    ]
    assert side_by_side(pairs).kept.all()
    assert side_by_side(pairs, min_score=3).kept[1::2].tolist() == [False, True, True, True]


def test_a_form_that_the_file_often_uses_is_no_slip():
    pair = ["The planet report is ready", "The plandt report is ready"]
    assert not dedupe(pair).kept.all()
    uses = ["Who runs the plandt server?", "Restart plandt tonight", "Is plandt down again?"]
    assert dedupe(pair + uses).kept.all()


SIBLINGS = [
    "mother father", "brother sister", "morning evening", "dog cat", "coffee tea", "car bus",
    "summer winter", "house flat", "book letter", "hand arm", "week month", "red green",
    "Tom Tim", "Mary Marie", "Boston Bolton", "French German", "two three", "big small",
    "he she", "his her", "my your", "we they", "and or", "before after", "from to", "always often",
    "all some", "must may", "will might", "when where", "with without", "bought sold",
]  # fmt: skip


def edits(text, draw):
    """Each changes what a sentence says."""
    for one, other in (pair.split()[::way] for pair in SIBLINGS for way in (1, -1)):
        yield re.sub(rf"\b{one}\b(?!')", other, text, count=1)
    yield re.sub(r"\b(is|are|was|were|can|will) (?!not)", r"\1 not ", text, count=1)
    yield re.sub(r"\d+", lambda number: str(int(number[0]) + draw.randint(1, 9)), text, count=1)
    yield re.sub(r"(?<= )\d", r"-\g<0>", text, count=1)
    yield re.sub(r"\d\b", rf"\g<0>{draw.choice('ABC')}", text, count=1)
    yield re.sub(r"(?<=[a-z] )[A-Z][a-z]{3,}\b(?!')", rf"\g<0>{draw.choice('aeo')}", text, count=1)
    yield re.sub(r"^(Tom )(\w+ )(Mary)\b", r"Mary \2Tom", text) if " and " not in text else text
    yield re.sub(r"^((?:I|He|She|We|Tom) [^.?,]*)\.$", r"\1?", text)
    yield re.sub(r"^(I|He|She|We|Tom) (?=\w+ed\b)", r"\1 almost ", text)


def test_no_edit_that_changes_a_real_sentence_merges(data, given_vectors):
    with gzip.open(data / "train/sentences/tatoeba_opus.txt.gz", "rt", encoding="utf-8") as file:
        texts, draw = [line.strip() for line in islice(file, 1_500)], random.Random(0)
    pairs = [(text, edited) for text in texts for edited in edits(text, draw) if edited != text]
    assert len(pairs) > 2_000
    blind = given_vectors({text: np.ones(2) for pair in pairs for text in pair})
    for model in (None, blind):
        kept = side_by_side(pairs, model=model, clean=False).kept[1::2]
        assert [pair for pair, is_kept in zip(pairs, kept, strict=True) if not is_kept] == []
