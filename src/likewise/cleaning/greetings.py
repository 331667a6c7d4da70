"""Greetings and @handles.

Their words are also those of messages, so each rule looks at what stands around them.
"""

import re

from likewise.cleaning.names import CAPITAL, GIVEN_NAMES, NAME, OPENER
from likewise.cleaning.rule import Rule

_HELLO = "hi|hello|hey|hiya|howdy|dear|greetings|good (?:morning|afternoon|evening|day)|morning"
_READERS = r"""(?i:there|again|all|everyone|everybody|folks|guys|people|friends?|colleagues
    |sirs?|madam|team|support|help\ ?desk|staff|experts
    |(?:customer|client|tech|technical)(?:\ (?:services?|care))?)"""
_GREETING = Rule(
    rf"""(?P<hello>(?i:{_HELLO.replace(" ", r"[ ]")}|to\ whom\ it\ may\ concern)) (?![\w-])
    (?: (?:,?\ (?:(?!{OPENER})[A-Z&][\w&]*\ ){{0,2}}?{_READERS}
        (?:(?:\ or\ |\ ?/\ ?|\ ){_READERS})*)
        (?:\ ?[,!:.]+\s*|\ [—–-]\ |\ *\n)
      | ,?\ (?P<addressed>{NAME}(?:\ and\ {NAME})?|(?!{OPENER})[a-z]+) ,\ *\n
      | ,?\ (?P<named>{NAME}(?:\ and\ {NAME})?|(?!{OPENER})[a-z]+(?=,))
        (?:\ ?[!:.]?\ *\n | \ ?[,!.]+\ | [ ][—–-][ ]
          | :?\ (?=(?:I|My|my|We|we|[Pp]lease|[Cc]an|[Cc]ould)\b))
      | (?P<bare>\ ?[,!.]+\s+|,|\ [—–-]\ |:?\ *\n)
      | (?:\ {_READERS})? \ (?=(?i:i|my|we|can|could|how|what|why|where|when|please)\b)
    )"""
)
_BARE_GREETING = Rule(rf"(?i:{_HELLO.replace(' ', '[ ]')}),\ (?!\w+!)")
_MOST_GREETINGS = 4
_NOT_A_GREETING = Rule(rf"(?i:morning(?:\ |\n)|hello,?\ world\b|\w+(?:\ \w+)?,\ (?-i:{NAME})$)")
_SENTENCE = Rule(rf"\b(?!(?i:the)\b){OPENER}|\?|\n|\ [^\W\d_]+\ [a-z]+[.!](?:\s|$)")
_PLEASANTRY = Rule(
    r"""(?i:(?:i\ )?(?:hope|trust)\ (?:that\ )?
        (?:this\ (?:e-?mail\ |message\ |note\ )?finds\ you\ well|all\ is\ well|everything\ is\ well
          |you(?:\ are|['’]re)\ (?:all\ )?(?:doing\ |keeping\ )?(?:well|fine|good|great|ok)
          |you(?:\ are\ having|['’]re\ having|\ had)\ a\ \w+\ (?:day|week|weekend))
        (?:\ today)?[.!,]\s*
      | (?:many\ )?thank(?:s|\ you)\ for\ (?:getting\ back\ to\ (?:me|us)
          |(?:your|the)\ (?:quick\ |prompt\ )?(?:reply|response|e-?mail))[.!]\s*)"""
)

# How a greeting or a pleasantry starts.
_FIRST_WORDS = (
    *("hi", "he", "ho", "dear", "greet", "good", "morning", "to whom"),
    *("i hope", "i trust", "trust", "many", "thank"),
)

_HANDLES = Rule(r"(?:RT\ |\.)?(?:@\w{1,30}[,:]?\s+)+")
_LAST_HANDLES = Rule(r"(?:\s(?:/?cc:?\ )?@\w{1,30},?){1,20}$")
_LONGEST_HANDLES = 700  # Characters.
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
    rf"{OPENER}|{CAPITAL}|(?i:hi|hello|thanks?)\b|.{{0,200}}(?:\b(?i:i|my|me|you|your)\b|[?!])"
)
_GOVERNS = Rule(r"\b(?i:to|from|with|by|for|of|at|is|as|and|or|about|use|using|follow|block|ask)$")

_OF_THE_READER = Rule(r"(?i)\byour|(?<!can\ )(?<!ould\ )(?<!thank\ )(?<!do\ )\byou\b")
_OF_THE_WRITER = Rule(r"(?i)\bmy\b|\bi\ can(?:not|['’]t)\b")
_RETWEET = Rule(r"RT\ @\w+:?")

# RE2, for Arrow: without one of these, a text has no greeting or handle.
GREETING_HINT = (
    rf"(?i)^(?:RT |\.)?@\w|\s@\w+$|^(?:.+\n\s*)?(?:{_HELLO})\b|^(?:to whom|(?:i )?(?:hope|trust)"
    r"|(?:many )?thanks?)\b"
)


def strip_greetings(text: str, keeps_addressee: bool) -> str:
    """The text without the greetings that open it, and the handles at either end.

    With `keeps_addressee`, handles stay, and so does the name in a message about its reader.
    """
    if keeps_addressee:
        text = _RETWEET.pattern.sub("", text, count=1).lstrip() if text[:3] == "RT " else text
    elif "@" in text:
        text = _strip_last_handles(_strip_first_handles(text))
    body, addressees = _split_greeting(text)
    subject, _, under = text.partition("\n")
    if body == text and under and not subject.endswith(":"):
        rest, addressees = _split_greeting(under := under.lstrip())
        body = f"{subject}\n{rest}" if rest and rest != under else text
    is_named = keeps_addressee and addressees and not _OF_THE_WRITER.pattern.search(body)
    if is_named and _OF_THE_READER.pattern.search(body):
        return f"{', '.join(addressees)}: {body}"
    return body


def _split_greeting(text: str) -> tuple[str, list[str]]:
    """What follows the greetings, and whom they name."""
    addressees = []
    for _ in range(_MOST_GREETINGS):
        if not text[:8].lower().startswith(_FIRST_WORDS):
            break
        found = _GREETING.pattern.match(text)
        if found and _NOT_A_GREETING.pattern.match(text):
            found = None
        elif found and found["named"] and not _names_a_person(found):
            found = _BARE_GREETING.pattern.match(text)
        elif found and (name := found["named"] or found["addressed"]):
            addressees.append(name)
        found = found or _PLEASANTRY.pattern.match(text)
        if not found:
            break
        text = text[found.end() :].lstrip()
    return text, addressees


def _names_a_person(greeting: re.Match[str]) -> bool:
    """Brands and titles start as greetings do, though hardly with "Hi" and before a sentence."""
    name, hello = greeting["named"], greeting["hello"].lower()
    is_plain = hello in ("hi", "hiya") and not greeting[0].startswith(",", len(hello))
    if name.split()[0].rstrip(".").lower() in GIVEN_NAMES and (is_plain or len(name.split()) == 1):
        return True
    is_likely = is_plain or hello == "dear" or name.split()[0].rstrip(".").lower() in GIVEN_NAMES
    is_spoken = _SENTENCE.pattern.search(greeting.string, greeting.end() - 1) is not None
    return is_likely and is_spoken and not name.islower()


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
    found = _LAST_HANDLES.pattern.search(text, max(len(text) - _LONGEST_HANDLES, 0))
    if not found or _CODE.pattern.search(text):
        return text
    rest = text[: found.start()]
    is_apart = rest.endswith((".", "!", "?")) or _ACCOUNT.pattern.search(found[0])
    return rest if is_apart and not _GOVERNS.pattern.search(rest) else text
