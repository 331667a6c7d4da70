"""How a person's name looks, in verbose regular expressions."""

CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-žА-Я]"
# Words that a message is made of, and that no name, address or job title has.
OPENER = r"""(?i:i|my|we|our|you|your|it|its|this|that|these|there|the|please|pls|can|can't|cannot
    |could|would|should|is|are|was|were|does|did|has|have|how|what|when|where|why|which|who|not|no
    |don't|also|but|still|just|any|anyone|if|p\.?s|yes|ok|okay|done|urgent|help|error|note|edit|update|steps
    |approved|rejected|declined|denied|accepted|cancell?ed|confirmed|resolved|fixed|solved)(?![\w@-])"""
NAME_WORD = (
    rf"(?:{CAPITAL}\.|(?:Mr|Mrs|Ms|Dr|Prof)\.|(?!{OPENER}){CAPITAL}[^\W\d_]*+(?:['’-]\w++)*+)"
)
_PARTICLE = r"(?:van|von|de|der|den|da|di|del|la|bin|al)\ "
NAME = rf"(?:@\w++|{NAME_WORD}(?:\ (?:{_PARTICLE})*{NAME_WORD}){{0,3}})"

# Common in English-language mail, and no ordinary word. They tell a greeting from a brand or title.
GIVEN_NAMES = frozenset(
    """aaron adam ahmed aisha alan alex alexander ali alice alison amanda amir amit amy ana andrea
    andrew andy angela ann anna anne anthony ashley barbara ben beth betty bob brandon brenda brian
    carl carlos carol caroline catherine charles charlie charlotte chen chloe chris christine
    christopher claire craig dan dana daniel dave david deborah dennis diana diane donna ed edward
    elena elizabeth ella emily emma eric erin eva fatima fiona frank fred gary george greg hannah
    harry helen henry ian isabel ivan jack jacob jake james jamie jan jane janet jason jeff jen
    jennifer jenny jeremy jess jessica jill jim jo joan joe john jon jonathan jordan jose joseph
    josh juan julia julie justin karen kate katie keith kelly ken kevin kim kyle laura lauren lee
    leo liam linda lisa liz lucas lucy luis luke marco marcus margaret maria marie mark marta
    martin mary matt matthew max maya megan melissa mia michael michelle mike mohammed muhammad
    nancy natalie nathan neil nick nicole nina noah oliver olivia omar pat patricia patrick paul
    pedro pete peter phil priya rachel rahul raj rebecca richard rick rob robert ron ruth ryan
    sally sam samantha sandra sara sarah scott sean sharon simon sofia sophie stephanie stephen
    steve steven sue susan thomas tim tina tom tony victoria wei william zoe mr mrs ms miss dr
    prof""".split()
)
