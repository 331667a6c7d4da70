"""Greetings, @handles, sign-offs and signatures.

Their words are also those of messages, so each rule looks at what stands around them.
"""

import pyarrow.compute as pc

from likewise.cleaning.rule import Rule
from likewise.cleaning.steps import column_of, each, where
from likewise.text.columns import Column

_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-žА-Я]"
# Words that a message is made of, and that no name, address or job title has.
_OPENER = r"""(?i:i|my|we|our|you|your|it|its|this|that|these|there|the|please|pls|can|can't|cannot
    |could|would|should|is|are|was|were|does|did|has|have|how|what|when|where|why|which|who|not|no
    |don't|also|but|still|just|any|anyone|if|p\.?s)(?![\w@-])"""
_NAME_WORD = (
    rf"(?:{_CAPITAL}\.|(?:Mr|Mrs|Ms|Dr|Prof)\.|(?!{_OPENER}){_CAPITAL}[^\W\d_]*+(?:['’-]\w++)*+)"
)
_PARTICLE = r"(?:van|von|de|der|den|da|di|del|la|bin|al)\ "
_NAME = rf"(?:@\w++|{_NAME_WORD}(?:\ (?:{_PARTICLE})*{_NAME_WORD}){{0,3}})"

_HELLO = "hi|hello|hey|hiya|howdy|dear|greetings|good (?:morning|afternoon|evening|day)|morning"
_READERS = r"""(?i:there|again|all|everyone|everybody|folks|guys|people|friends?|colleagues
    |sirs?|madam|team|support|help\ ?desk|staff|experts
    |(?:customer|client|tech|technical)(?:\ (?:services?|care))?)"""
_GREETING = Rule(
    rf"""(?i:{_HELLO.replace(" ", r"[ ]")}|to\ whom\ it\ may\ concern) (?![\w-])
    (?: (?:,?\ (?:[\w&]+\ ){{0,2}}?(?<!\bthe\ ) {_READERS} (?:(?:\ or\ |\ ?/\ ?|\ ){_READERS})*)
        (?:\ ?[,!:.]+\s*|\ [—–-]\ |\ *\n)
      | \ {_NAME} (?:\ and\ {_NAME})? (?:\ ?[,!:.]?\ *\n | (?P<named>\ ?[,!.]+\ |\ [—–-]\ )
        | :?\ (?=(?:I|My|my|We|we|Please|please|Can|can|Could|could)\b))
      | \ [a-z]+ (?:,\ *\n | ,\ (?={_OPENER}))
      | ,\ {_NAME}[,!.]?\n
      | (?:\ ?[,!:.]+\s+|,|\ [—–-]\ |\ *\n)
      | (?:\ {_READERS})? \ (?=(?i:i|my|we|can|could|how|what|why|where|when|please)\b)
    )"""
)
_MOST_GREETINGS = 4
_NOT_A_GREETING = Rule(rf"(?i:morning\ |hello,?\ world\b|\w+(?:\ \w+)?,\ (?-i:{_NAME})$)")
_SENTENCE = Rule(rf"\b(?!(?i:the)\b){_OPENER}|\?|\n|\ [^\W\d_]+\ [a-z]+[.!](?:\s|$)")
_PLEASANTRY = Rule(
    r"""(?i:(?:i\ )?(?:hope|trust)\ (?:that\ )?
        (?:this\ (?:e-?mail\ |message\ |note\ )?finds\ you\ well|all\ is\ well|everything\ is\ well
          |you(?:\ are|['’]re)\ (?:all\ )?(?:doing\ |keeping\ )?(?:well|fine|good|great|ok)
          |you(?:\ are\ having|['’]re\ having|\ had)\ a\ \w+\ (?:day|week|weekend))
        (?:\ today)?[.!,]\s*
      | (?:many\ )?thank(?:s|\ you)\ for\ (?:getting\ back\ to\ (?:me|us)
          |(?:your|the)\ (?:quick\ |prompt\ )?(?:reply|response|e-?mail))[.!]\s*)"""
)

_HANDLES = Rule(r"(?:RT\ |\.)?(?:@\w{1,30}[,:]?\s+)+")
_LAST_HANDLES = Rule(r"(?:\s(?:/?cc:?\ )?@\w{1,30},?){1,20}$")
_ACCOUNT = Rule(r"@\w*(?:\d\d\b|[^\W_]_|(?i:support|help|cares?\b))|RT\ |\scc")
_HELPS = Rule(r"(?i:support|help|cares?\b)|\d\d\b|RT\ ")
_CODE = Rule(
    r"""\b(?i:decorators?|annotations?|annotated|directives?|def|java|python|spring|css|sql|junit
        |kotlin|scala|angular|ruby|void|methods?(?<!payment\ method)(?<!payment\ methods))\b
        |\w\(\)|[{}]|\bclass\ \w+[:(]|\s=\s"""
)
_PREDICATE = Rule(
    r"""(?i:vs|versus|and|or|in|on|with|without|for|not|[a-z]+n['’]?t|is|are|was|does|has|can|will)\b
        (?!\ (?i:i|my|we|you|your|it|there|this|the|a|an|any\w*|some\w*)\b)"""
)
_SPEECH = Rule(
    rf"{_OPENER}|{_CAPITAL}|(?i:hi|hello|thanks?)\b|.{{0,200}}(?:\b(?i:i|my|me|you|your)\b|[?!])"
)
_GOVERNS = Rule(r"\b(?i:to|from|with|by|for|of|at|is|as|and|or|about|use|using|follow|block|ask)$")

_THANKS = r"""(?:(?:many\ )?thanks|thank\ you|thx|tia)
    (?:\ (?:again|all|a\ lot|(?:so|very)\ much|in\ advance|kindly
        |for\ (?:your|any|the|all\ your)\ (?:help|time|assistance|support|attention|patience)
         (?:\ and\ (?:help|time|assistance|support|consideration))?))*"""
_REGARDS = r"""(?:(?:with\ )?(?:kind|kindest|best|warm|warmest)\ (?:regards|wishes)
    |yours\ (?:sincerely|faithfully|truly)|sincerely(?:\ yours)?|all\ the\ best)"""
_FAREWELL = rf"""(?i:{_THANKS}(?:,?\ (?:and|&)\ (?:{_REGARDS}|regards))?|{_REGARDS}|regards
    |rgds|cheers|respectfully|cordially|warmly|take\ care|(?:talk|speak)\ soon
    |have\ a\ (?:nice|good|great)\ (?:day|weekend)
    |(?:i\ )?look(?:ing)?\ forward\ to\ (?:hearing\ from\ you|your\ (?:reply|response))(?:\ soon)?
    |any\ help\ (?:is|would\ be|will\ be)\ (?:much\ |greatly\ )?appreciated
    |(?:best|yours|br|with\ thanks)(?=,|\ *\n))"""
_FAREWELL_HINT = (
    r"(?i)\s(?:(?:many |with )?thank|thx|tia\b|(?:with )?(?:kind|best|warm)|regards|"
    r"sincerely|yours|"
    r"all the best|rgds|cheers|respectfully|cordially|take care|(?:talk|speak) soon|br\b|"
    r"have a (?:nice|good|great)|(?:i )?look(?:ing)? forward|any help)"
)
_CONTACT = r"(?:[\w.+-]++@[\w.-]*\w|(?:https?://|www\.)\S*[\w/]|[a-z-]++\.(?:com|org|net|io|co\.uk|example)\b)"
# One word of a job title, a company, a postal address or a phone number.
_DETAIL = rf"""(?:{_CONTACT}|(?:Inc|Ltd|Co|Corp|St|Tel|Ph|Ext|ext|Dept|Sr|Jr)\.
    |IT\b|{_CAPITAL}\.(?!$)
    |(?!{_OPENER}){_CAPITAL}[\w'’&-]*+|[+(\#]*+\d(?:[\w()-]|\.\d)*+|\((?:s?he|they)/\w+\)
    |(?:of|and|at|for|the|from|tel|phone|mobile|fax|ext|e-?mail|plc|[tmepw](?=:))\b)"""
_DETAILS = rf"(?:(?:[ ,|/&:;•·()—–-]++|\.\ (?=[+\d]|\w+:|{_CONTACT})){_DETAIL}){{0,40}}+\)?"
# A line under a name belongs to the signature, unless it reads as part of the message.
_MESSAGE = r"""\b(?:I|[Mm]y|[Ii]s|was|[Nn]ot|[Aa]lso|BTW|P\.?P?\.?S
    |(?i:please|cannot|errors?|fail\w+|edit|update|order|invoice|attached)
    |\w+Exception)\b|n['’]t\b|\?(?!\w)"""
_LEGAL = r"""(?i:confidential|intended\ (?:only|solely|for|recip)|registered\ (?:in|office)
    |disclaimer|unsubscribe|privacy|copyright|©|viruses)"""
_LINES = rf"""(?:\s*\n(?![^\n]{{0,160}}?(?:{_MESSAGE}))[^\n]{{1,160}}+(?<!:)(?![^\n])){{0,12}}
    (?:\s*\n(?![^\n]*?\b(?:I|[Mm]y|P\.?S)\b)[^\n]{{0,200}}?{_LEGAL}[^?]*+$)?"""
_SIGNED = rf"""{_NAME}(?!\ \#?\d+\.?$){_DETAILS}
    (?:\.?\ *(?=\n|$){_LINES}|(?:\.|(?<=\.))(?:\ [^?]{{0,80}}{_LEGAL}[^?]*+$|(?=\ )))"""
_FORMAL = (
    "(?:(?<=egards)|(?<=ishes)|(?<=cerely)|(?<=fully))"  # After these, only a signature comes.
)
_LOOK_BACK = 3  # Characters, for the pattern below.
_SIGN_OFF = Rule(
    rf"""\s
    (?: (?<=[.!?)\n]\s) | (?<=\n) | (?<=[.!?]\s\s)
      | (?=(?:Kind|Best|Warm)\ [Rr]egards|Best\ wishes|Regards,|Sincerely,|Cheers,|Thanks,
          |Many\ thanks|Best,|Thank\ you,|Warm\ wishes|Yours\ \w+ly) )
    (?:{_FAREWELL}[,.!]*\s+(?={_FAREWELL})){{0,3}} {_FAREWELL}
    (?: [,.!]*\ *\n\s*(?:[—–~-]+\ ?)? (?:{_SIGNED}|[a-z]+(?:\ [a-z]+(?<=,))?$)
      | (?:[,!]\ |[,.!]?\ [—–~-]+\ ?) {_SIGNED}
      | (?:{_FORMAL}|(?<=heers))\.?\ {_SIGNED}
      | (?:,|{_FORMAL})\ *(?=\n){_LINES}
      | {_FORMAL},\ (?![^\n]{{0,160}}?(?:{_MESSAGE}))[^\n]{{1,160}}+(?![^\n]){_LINES}
      | \.?\ {_NAME}\.?$ | (?<=anks)\ {_NAME},{_DETAILS}$
      | ,\ [a-z]+$
      | [,.!]*(?:\ ?:\))?\ *(?=$|\n--)
    )"""
)
_LONGEST_SIGNATURE = 1_000  # Characters.
_DELIMITED = Rule(rf"\n--\ ?\n(?={_CAPITAL})[^\n]{{1,160}}+{_LINES}$")
_DASHED = Rule(rf"(?:\n|\ (?<=[.!?]\ ))(?:--?|[—–~])(?<=[.!?\s]\s[-—–~]|\s--)\ ?{_SIGNED}$")
_FIRST_PERSON = Rule(r"\b(?i:i|my|me|we|our)\b")
_ROLES = (
    "Manager|Director|Engineer|Officer|Analyst|Assistant|Specialist|Consultant|Coordinator|Lead|"
    "Executive|Administrator|Developer|President|Founder|Head|Supervisor|Accountant|CEO|CTO|CFO|VP"
)
_PHONE = r"\d{3}[ .)-]+\d{3,4}[ .-]?\d{3,4}"
# With no sign-off, a name is taken for a signature only if a job title or a contact follows it.
_CARD = Rule(
    rf"""\n(?<=[.!?\n]\n){_NAME_WORD}\ {_NAME}(?=\n|,\ |\ [|—–-]\ )
    (?=(?s:.){{0,120}}?(?:\b(?:{_ROLES})\b|{_PHONE}|\w@\w)){_DETAILS}(?=\n|$){_LINES}$"""
)
_ANNOUNCES = Rule(r":$|\b(?i:details|address|contact|following|below|user|person|add|invite)\b")


def strip_courtesies(texts: Column) -> Column:
    texts = where(texts, r"^(?:RT |\.)?@\w", each(_strip_first_handles))
    texts = where(
        texts,
        rf"(?i)^(?:{_HELLO}|to whom|(?:i )?(?:hope|trust)|(?:many )?thanks?)\b",
        each(_strip_greeting),
    )
    texts = where(texts, rf"(?i)^.+\n\s*(?:{_HELLO})\b", each(_strip_greeting_under_subject))
    texts = where(texts, _FAREWELL_HINT, _strip_signatures)
    texts = where(texts, r"(?:[.!?]\s+|\n)(?:--?|[—–~])\s*\pL", each(_strip_dashed_name))
    texts = where(texts, rf"\n.*(?:\b(?:{_ROLES})\b|{_PHONE}|\w@\w)", each(_strip_card))
    return where(texts, r"\s@\w+$", each(_strip_last_handles))


def _strip_greeting(text: str) -> str:
    for _ in range(_MOST_GREETINGS):
        found = None if _NOT_A_GREETING.pattern.match(text) else _GREETING.pattern.match(text)
        # A title may start as a greeting does, but no sentence follows it.
        is_doubtful = found and found["named"] and text[:3].lower() != "hi "
        if found and is_doubtful and not _SENTENCE.pattern.search(text, found.end() - 1):
            break
        found = found or _PLEASANTRY.pattern.match(text)
        if not found:
            break
        text = text[found.end() :].lstrip()
    return text


def _strip_greeting_under_subject(text: str) -> str:
    subject, _, body = text.partition("\n")
    body = body.lstrip()
    rest = _strip_greeting(body)
    return text if rest == body or subject.endswith(":") or not rest else f"{subject}\n{rest}"


def _strip_signatures(texts: Column) -> Column:
    """Python starts to read just before the first hint, whose place Arrow gives in bytes."""
    spare = pc.subtract(pc.binary_length(texts), pc.utf8_length(texts))
    hints = pc.subtract(pc.find_substring_regex(texts, _FAREWELL_HINT), spare).to_pylist()
    starts, strip = (max(hint - _LOOK_BACK, 0) for hint in hints), _SIGN_OFF.pattern.sub
    both = zip(texts.to_pylist(), starts, strict=True)
    return column_of([text[:start] + strip("", text[start:]) for text, start in both])


def _strip_dashed_name(text: str) -> str:
    if "\n--" in text:
        text = _DELIMITED.pattern.sub("", text)
    # After a headline, a dash sets off a subject; in a list, an item.
    found = _DASHED.pattern.search(text, max(len(text) - _LONGEST_SIGNATURE, 0))
    if not found or found[0].count("\n-") > 1:
        return text
    is_signed = "," in found[0] or _FIRST_PERSON.pattern.search(text, 0, found.start())
    return text[: found.start()] if is_signed else text


def _strip_card(text: str) -> str:
    found = _CARD.pattern.search(text, max(len(text) - _LONGEST_SIGNATURE, 0))
    if not found:
        return text
    message = text[: found.start()]
    return text if _ANNOUNCES.pattern.search(message.rstrip().rpartition("\n")[2]) else message


def _strip_first_handles(text: str) -> str:
    """A decorator is the subject of its sentence, while a handle stands before one."""
    found = _HANDLES.pattern.match(text)
    if not found:
        return text
    rest = text[found.end() :]
    if _CODE.pattern.search(rest) or (
        _PREDICATE.pattern.match(rest) and not _HELPS.pattern.search(found[0])
    ):
        return text
    return rest if _SPEECH.pattern.match(rest) or _ACCOUNT.pattern.search(found[0]) else text


def _strip_last_handles(text: str) -> str:
    found = _LAST_HANDLES.pattern.search(text)
    if not found or _CODE.pattern.search(text):
        return text
    rest = text[: found.start()]
    is_apart = rest.endswith((".", "!", "?")) or _ACCOUNT.pattern.search(found[0])
    return rest if is_apart and not _GOVERNS.pattern.search(rest) else text
