"""Greetings, @handles, sign-offs and signatures.

Their words are also those of messages, so each rule looks at what stands around them.
"""

import re

from likewise.cleaning.steps import Rule, each, where
from likewise.text.columns import Column

_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-žА-Я]"
# Words that a message is made of, and that no name, address or job title has.
_OPENER = r"""(?i:i|my|we|our|you|your|it|its|this|that|these|there|the|please|pls|can|can't|cannot
    |could|would|should|is|are|was|were|does|did|has|have|how|what|when|where|why|which|who|not|no
    |don't|also|but|still|just|any|anyone|if|p\.?s)(?![\w@-])"""
_NAME_WORD = (
    rf"(?:{_CAPITAL}\.|(?:Mr|Mrs|Ms|Dr|Prof)\.|(?!{_OPENER}){_CAPITAL}[^\W\d_]*+(?:['’-]\w++)*+)"
)
_NAME = rf"(?:@\w++|{_NAME_WORD}(?:\ (?:(?:van|von|de|der|den|da|di|del|la|bin|al)\ )*{_NAME_WORD}){{0,3}})"

_HELLO = "hi|hello|hey|hiya|howdy|dear|greetings|good (?:morning|afternoon|evening|day)|morning"
_READERS = r"""(?i:there|again|all|everyone|everybody|folks|guys|friends?|colleagues|sirs?|madam
    |team|support|help\ ?desk|staff|experts|(?:customer|client|tech|technical)(?:\ (?:services?|care))?)"""
_GREETING = Rule(
    rf"""(?i:{_HELLO.replace(" ", r"[ ]")}|to\ whom\ it\ may\ concern) (?![\w-])
    (?: (?:,?\ (?:[\w&]+\ ){{0,2}}?(?<!\bthe\ ) {_READERS} (?:(?:\ or\ |\ ?/\ ?|\ ){_READERS})*)
        (?:\ ?[,!:.]+\s*|\ [—–-]\ |\ *\n)
      | \ {_NAME} (?:\ and\ {_NAME})? (?:\ ?[,!:.]?\ *\n | (?P<named>\ ?[,!:.]+\ |\ [—–-]\ ))
      | \ [a-z]+ (?:,\ *\n | ,\ (?={_OPENER}))
      | ,\ {_NAME}[,!.]?\n
      | (?:\ ?[,!:.]+\s+|,|\ [—–-]\ |\ *\n)
      | (?:\ {_READERS})? \ (?=(?i:i|my|we|can|could|how|what|why|where|when|please)\b)
    )"""
)
_NOT_A_GREETING = Rule(r"(?i:morning\ |hello,?\ world\b)")
_SENTENCE = Rule(rf"\b{_OPENER}|[?.!]\s*(?:\n|$)|\?")
_PLEASANTRY = Rule(
    r"""(?i:(?:i\ )?(?:hope|trust)\ (?:that\ )?
        (?:this\ (?:e-?mail\ |message\ |note\ )?finds\ you\ well|all\ is\ well|everything\ is\ well
          |you(?:\ are|['’]re)\ (?:all\ )?(?:doing\ |keeping\ )?(?:well|fine|good|great|ok)
          |you(?:\ are\ having|['’]re\ having|\ had)\ a\ \w+\ (?:day|week|weekend))
        (?:\ today)?[.!,]\s*)"""
)

_HANDLES = Rule(r"(?:RT\ |\.)?(?:@\w{1,30}[,:]?\s+)+")
_LAST_HANDLES = Rule(r"(?:\s(?:/?cc:?\ )?@\w{1,30},?){1,20}$")
_ACCOUNT = Rule(r"@\w*(?:\d|[^\W_]_|(?i:support|help|cares?\b))|RT\ |\scc")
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
_FAREWELL = rf"""(?i:{_THANKS}(?:,?\ (?:and|&)\ (?:{_REGARDS}|regards))?|{_REGARDS}|regards|rgds|cheers
    |respectfully|cordially|warmly|take\ care|(?:talk|speak)\ soon|have\ a\ (?:nice|good|great)\ (?:day|weekend)
    |(?:i\ )?look(?:ing)?\ forward\ to\ (?:hearing\ from\ you|your\ (?:reply|response))(?:\ soon)?
    |any\ help\ (?:is|would\ be|will\ be)\ (?:much\ |greatly\ )?appreciated
    |(?:best|yours|br|with\ thanks)(?=,|\ *\n))"""
_FAREWELL_HINT = (
    r"(?i)\s(?:thank|thx|tia\b|regards|wishes|sincerely|yours|best|rgds|cheers|respectfully|cordially|"
    r"warmly|take care|(?:talk|speak) soon|have a |forward to|appreciated|br\b|(?:--|[—–~]) ?\S|--\s)|"
    r"\n- ?\S.*$"
)
_CONTACT = r"(?:[\w.+-]++@[\w.-]*\w|(?:https?://|www\.)\S*[\w/]|[a-z-]++\.(?:com|org|net|io|co\.uk|example)\b)"
# One word of a job title, a company, a postal address or a phone number.
_DETAIL = rf"""(?:{_CONTACT}|(?:Inc|Ltd|Co|Corp|St|Tel|Ph|Ext|ext|Dept|Sr|Jr)\.|IT\b|{_CAPITAL}\.(?!$)
    |(?!{_OPENER}){_CAPITAL}[\w'’&-]*+|[+(\#]*+\d(?:[\w()-]|\.\d)*+|\((?:s?he|they)/\w+\)
    |(?:of|and|at|for|the|from|tel|phone|mobile|fax|ext|e-?mail|plc|[tmepw](?=:))\b)"""
_DETAILS = rf"(?:(?:[ ,|/&:;•·()—–-]++|\.\ (?=[+\d]|\w+:)){_DETAIL}){{0,40}}\)?"
# A line under a name belongs to the signature, unless it reads as part of the message.
_MESSAGE = r"""\b(?:I|[Mm]y|[Ii]s|was|[Nn]ot|[Aa]lso|BTW|P\.?P?\.?S|(?i:please|cannot|errors?|fail\w+|edit|update
    |order|invoice|attached)|\w+Exception)\b|n['’]t\b|\?(?!\w)"""
_LINES = rf"(?:\s*\n(?![^\n]{{0,160}}?(?:{_MESSAGE}))[^\n]{{1,160}}+(?![^\n])){{0,12}}"
_SIGNED = rf"{_NAME}{_DETAILS}(?:\.?\ *(?=\n|$){_LINES}|\.(?=\ ))"
_SIGN_OFF = Rule(
    rf"""\s
    (?: (?<=[.!?)\n]\s) | (?<=\n) | (?<=[.!?]\s\s)
      | (?=(?:Kind|Best|Warm)\ [Rr]egards|Best\ wishes|Regards,|Sincerely,|Cheers,|Thanks,|Many\ thanks) )
    (?:{_FAREWELL}[,.!]*\s+(?={_FAREWELL})){{0,3}} {_FAREWELL}
    (?: [,.!]*\ *\n\s*(?:[—–~-]+\ ?)? (?:{_SIGNED}|[a-z]+(?:\ [a-z]+(?<=,))?$)
      | (?:[,!]\ |[,.!]?\ [—–~-]+\ ?) {_SIGNED}
      | (?:(?<=egards)|(?<=ishes)|(?<=cerely)|(?<=heers))\.?\ {_SIGNED}
      | \.?\ {_NAME}\.?$
      | ,\ [a-z]+$
      | [,.!]*(?:\ ?:\))?\ *(?=$|\n--)
    )"""
)
_DELIMITED = Rule(
    rf"""\n--\ ?\n(?={_CAPITAL})[^\n]{{1,160}}+{_LINES}$
    | (?:\n|(?<=[.!?])\ )(?:--|[—–~])\ ?{_SIGNED}$
    | (?<=[.!?\n])\n-\ ?{_NAME_WORD}$"""
)
_ROLES = (
    "Manager|Director|Engineer|Officer|Analyst|Assistant|Specialist|Consultant|Coordinator|Lead|"
    "Executive|Administrator|Developer|President|Founder|Head|Supervisor|Accountant|CEO|CTO|CFO|VP"
)
# With no sign-off, a name is taken for a signature only if a job title follows it.
_CARD = Rule(
    rf"""(?<=[.!?\n])\n{_NAME_WORD}\ {_NAME}(?:\n|,\ |\ [|—–-]\ )
    (?:{_CAPITAL}\w+\ ){{0,3}}(?:{_ROLES})\b{_DETAILS}(?=\n|$){_LINES}$"""
)


def strip_courtesies(texts: Column) -> Column:
    texts = where(texts, r"^(?:RT |\.)?@\w", each(_strip_first_handles))
    texts = where(
        texts, rf"(?i)^(?:{_HELLO}|to whom|(?:i )?(?:hope|trust))\b", each(_strip_greeting)
    )
    texts = where(texts, _FAREWELL_HINT, each(_strip_signature))
    texts = where(texts, rf"\n.*\b(?:{_ROLES})\b", each(lambda text: _CARD.pattern.sub("", text)))
    return where(texts, r"\s@\w+$", each(_strip_last_handles))


def _strip_greeting(text: str) -> str:
    found = None if _NOT_A_GREETING.pattern.match(text) else _GREETING.pattern.match(text)
    # A title may start as a greeting does, but no sentence follows it.
    if found and (not found["named"] or _SENTENCE.pattern.search(text, found.end())):
        text = text[found.end() :].lstrip()
    found = _PLEASANTRY.pattern.match(text)
    return text[found.end() :] or text if found else text


def _strip_signature(text: str) -> str:
    text = _SIGN_OFF.pattern.sub("", text)
    return _DELIMITED.pattern.sub("", text) if re.search("[—–~]|--|\n-", text) else text


def _strip_first_handles(text: str) -> str:
    """A decorator is the subject of its sentence, while a handle stands before one."""
    found = _HANDLES.pattern.match(text)
    if not found:
        return text
    rest = text[found.end() :]
    if _CODE.pattern.search(rest):
        return text
    is_addressed = _SPEECH.pattern.match(rest) and not _PREDICATE.pattern.match(rest)
    return rest if is_addressed or _ACCOUNT.pattern.search(found[0]) else text


def _strip_last_handles(text: str) -> str:
    found = _LAST_HANDLES.pattern.search(text)
    if not found or _CODE.pattern.search(text):
        return text
    rest = text[: found.start()]
    is_apart = rest.endswith((".", "!", "?")) or _ACCOUNT.pattern.search(found[0])
    return rest if is_apart and not _GOVERNS.pattern.search(rest) else text
