"""What the kernel knows about a word. These values are part of the model folder's format."""

# Traits that the lexicon gives a word.
FUNCTION = 1 << 0  # Matches only itself.
NEGATOR = 1 << 1
NEGATIVE = 1 << 2  # Can stand for a negation, as "lack" does, but is none by itself.
NUMBER = 1 << 3
MULTIPLIER = 1 << 4
UNIT = 1 << 5
CODE = 1 << 6  # Part of an identifier.
NAME = 1 << 7
ACTOR = 1 << 8  # Can be a subject or an object.
VERB = 1 << 9
MARKER = 1 << 10  # Gives the next phrase its role: a preposition, "than", "because".
JOINER = 1 << 11  # Joins equals, whose order is free.
OPENER = 1 << 12  # Starts a noun phrase: a determiner or a pronoun.
AUXILIARY = 1 << 13
CLAUSE = 1 << 14  # Starts a clause.
PARTICLE = 1 << 15  # A small word with an opposite, which counts only in the same place.
UNLISTED = 1 << 16  # In no dictionary, so perhaps a typo.
RARE = 1 << 17
COMMON = 1 << 18
PARTICIPLE = 1 << 19  # An -ing form.
QUESTION = 1 << 20
FILLER = 1 << 21  # Its absence is no difference: an article, most auxiliaries.
CONTRACTION = 1 << 22
REFUSAL = 1 << 23  # Negates what follows its "to", as "fail" does.
RECIPROCAL = 1 << 24  # Holds both ways, as "meet" and "similar" do.
MEASURE = 1 << 25  # It has a dimension and a scale.
PHRASAL = 1 << 26  # It starts a listed phrase.
MOVABLE = 1 << 27  # A particle that may follow its verb's object.
SHORT = 1 << 28  # No word by itself, so perhaps an abbreviation.
LISTED_SHORT = 1 << 29  # Its relatives say what it can stand for.
ACRONYM = 1 << 30
PERSON = 1 << 31  # A personal pronoun. Its family is its person.
LEXICAL = (1 << 32) - 1

# Traits that a word's place in its text gives it. These are not stored.
AFTER_STOP = 1 << 32  # A comma, full stop, bracket or the like comes before it.
GLUED = 1 << 33  # No space parts it from the word before.
WELDED = 1 << 34  # And what does is _ or @.
DIGITS = 1 << 35
SPELLED = 1 << 36  # Its key is a hash, so only its bytes can tell what it equals.
EMOTICON = 1 << 37
JOINED = 1 << 38  # It is linked as one with the word before.
# Traits of a whole text.
SIGNS = 1 << 39  # It has more punctuation than plain prose has.
SHARED_CODE = 1 << 40  # The other text has one of its model numbers.

# A measure's dimension. Those above 0 are of quantities, and from MONEY on, of currencies. Below 0,
# the scale is a month's number, the minutes since midnight (two kinds), or a denominator.
MONTH, HALF_DAY, TIME_OF_DAY, PORTION = range(-4, 0)
MONEY = 100
PER = 1_000  # A rate's dimension is that of its amount, plus PER times that of what it is per.

# Words that rules name. They are the lexicon's first entries, in this order.
ANCHORS = (
    "to", "by", "of", "'s", "and", "or", "a", "i", "no", "only", "minus", "negative", "point", "m",
    "be", "free",
)  # fmt: skip
TO, BY, OF, POSSESSIVE, AND, OR, A, I_, NO, ONLY, MINUS, BELOW_ZERO, POINT, M, BE, FREE = range(16)

# How two words are related. Those up to NEGATED_OPPOSITE are links; see explanation.Relation.
SAME, FORM, TYPO, SYNONYM, SIMILAR, NEGATED_OPPOSITE, OPPOSITE, RIVAL, UNRELATED, KIN = range(10)
MIDDLE = 10  # Listed after OPPOSITE, where a thing can be neither: not raised, yet not lowered.
