"""English's closed classes of words, which WordNet leaves out."""

from likewise.scoring.aligning.stored import traits as t
from likewise.training.distil.closed_classes import ROMAN

_PRONOUNS = "i me you he him she her it we us they them myself yourself himself herself itself "
_CLASSES = (
    (t.FUNCTION | t.OPENER, "a an the this that these those my your his its our their some any "
     "each every another such"),
    (t.FUNCTION | t.OPENER | t.ACTOR, _PRONOUNS + "ourselves yourselves themselves"),
    (t.FUNCTION | t.AUXILIARY, "be am is are was were been being do does did have has had having "
     "will would shall should can could may might must ought"),
    (t.FUNCTION | t.MARKER, "of to in on at by for from into onto about as than through via per "
     "with upon within during toward towards across along around among throughout"),
    (t.MARKER, "over under above below before after behind inside outside against beneath beyond "
     "instead except despite minus"),
    (t.FUNCTION | t.MARKER | t.CLAUSE, "because if since although though unless until whereas"),
    (t.FUNCTION | t.MARKER | t.JOINER, "between beside versus"),
    (t.FUNCTION | t.JOINER, "and or both either"),
    (t.FUNCTION | t.CLAUSE, "but so while whether then however"),
    (t.FUNCTION | t.QUESTION, "what how"),
    (t.FUNCTION | t.QUESTION | t.CLAUSE, "when where why who whom whose which"),
    (t.FUNCTION, "'s there here just very too also really quite please mine yours hers ours theirs "
     "ever yet even"),
    (t.FUNCTION | t.NEGATOR, "not never non none nothing nobody nowhere neither"),
    (t.FUNCTION | t.NEGATOR | t.OPENER, "no"),
    (t.FUNCTION | t.NEGATOR | t.MARKER, "without"),
    (t.FUNCTION | t.NEGATIVE | t.JOINER, "nor"),
    (t.NEGATOR, "hardly barely scarcely seldom rarely lack lacks lacked lacking"),
)  # fmt: skip
CLOSED = {word: traits for traits, words in _CLASSES for word in words.split()}
FILLERS = (
    "a the this that some any be do have can could of to 's and so there just very "
    "really quite please also"
)

# Lemmas that add to what WordNet gives them.
NEGATIVES = "miss absent free deny stop avoid prevent forbid ban prohibit few zero doubt"
REFUSALS = "fail refuse decline forget neglect unable unwilling impossible unlikely"
RECIPROCALS = (
    "meet marry date equal resemble match compare contrast mix blend combine merge join connect "
    "link pair swap talk chat agree argue collide border differ different similar same identical "
    "compatible relate next near adjacent parallel together difference distance"
)
OPPOSED_PARTICLES = (
    "on off", "in out", "into out", "up down", "to from", "for against", "over under",
    "above below", "above under", "over below", "before after", "inside outside", "< >",
)  # fmt: skip

# The first of each is the stem of the rest.
FORMS = (
    "be am is are was were been being", "do does did", "have has had having", "a an", "i me",
    "he him", "they them", "this these", "that those", "who whom", "toward towards", "will shall",
    "what which",
)  # fmt: skip
# The rest are other ways to write the first, and share its vector.
SPELLINGS = (
    "not n't", "and &", "are 're", "have 've", "will 'll", "am 'm", "would 'd", "versus vs",
    "please pls plz", "okay ok", "until till", "while whilst", "among amongst", "nobody noone",
    "january jan", "february feb", "april apr", "august aug", "september sep sept", "october oct",
    "november nov", "december dec", "monday mon", "tuesday tue tues", "thursday thu thurs",
    "friday fri",
)  # fmt: skip
MOVABLE = frozenset("up down in out on off over back away around through along apart".split())

_AUXILIARIES = "do does did is are was were has have had could would should must might need"
_SUBJECTS = "it he she that there here what who where how"
CONTRACTIONS = {
    **{f"{verb}n{mark}t": (verb, "not") for verb in _AUXILIARIES.split() for mark in ("'", "")},
    **dict.fromkeys(("can't", "cant", "cannot"), ("can", "not")),
    **dict.fromkeys(("won't", "wont"), ("will", "not")),
    **{f"{word}'s": (word, "is") for word in _SUBJECTS.split()},
    **{f"{word}s": (word, "is") for word in ("that", "what", "there")},
    "shan't": ("shall", "not"), "ain't": ("is", "not"), "let's": ("let", "us"), "im": ("i", "am"),
    "ive": ("i", "have"), "youre": ("you", "are"), "gonna": ("going", "to"),
    "wanna": ("want", "to"), "gotta": ("got", "to"),
}  # fmt: skip

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth "
    "thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth"
)
_VALUES = [*range(20), *range(20, 100, 10)]
CARDINALS = dict(zip(_CARDINALS.split(), _VALUES, strict=True))
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
MULTIPLIERS |= {"trillion": 10**12, "bn": 10**9}
NUMBERS: dict[str, float] = {
    **CARDINALS,
    **MULTIPLIERS,
    **dict(zip(_ORDINALS.split(), _VALUES, strict=True)),
    **ROMAN,
    **{"half": 0.5, "once": 1, "twice": 2, "thrice": 3},
}
