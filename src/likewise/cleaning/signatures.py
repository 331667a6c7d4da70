"""Sign-offs and signatures.

A line goes only if it looks like part of a signature. Whatever else stands under a name is the
writer's, and stays.
"""

import re
from functools import lru_cache

from likewise.cleaning.names import CAPITAL, GIVEN_NAMES, NAME, NAME_WORD, OPENER
from likewise.cleaning.rule import Rule, lower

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
# In lower case. Python passes quickly over a choice that starts with another letter.
_FAREWELL_HINT = (
    r"\s(?:thank|thx|tia\b|many thank|with (?:thank|kind|best|warm)|kind|best|warm|regards|"
    r"sincerely|yours|"
    r"all the best|rgds|cheers|respectfully|cordially|take care|talk soon|speak soon|br\b|"
    r"have a (?:nice|good|great)|i look forward|look(?:ing)? forward|any help)"
)
_CONTACT = r"(?:[\w.+-]{1,64}+@[\w.-]*\w|(?:https?://|www\.)\S*[\w/]|[a-z-]{1,64}+\.(?:com|org|net|io|co\.uk|example)\b)"
# One word of a job title, a company, a postal address or a phone number.
_DETAIL = rf"""(?:{_CONTACT}|(?:Inc|Ltd|Co|Corp|St|Tel|Ph|Ext|ext|Dept|Sr|Jr)\.
    |IT\b|{CAPITAL}\.(?!$)
    |(?!{OPENER}){CAPITAL}[\w'’&-]*+|[+(\#]*+\d(?:[\w()-]|\.\d)*+|\((?:s?he|they)/\w+\)
    |(?:of|and|at|for|the|from|tel|phone|mobile|fax|ext|e-?mail|plc|[tmepw](?=:))\b)"""
_DETAILS = rf"(?:(?:[ ,|/&:;•·()—–-]++|\.\ (?=[+\d]|\w+:|{_CONTACT})){_DETAIL}){{0,40}}+\)?"
_ROLES = (
    "Manager|Director|Engineer|Officer|Analyst|Assistant|Specialist|Consultant|Coordinator|Lead|"
    "Executive|Administrator|Developer|President|Founder|Head|Supervisor|Accountant|CEO|CTO|CFO|VP"
)
_PHONE = r"\d{3}[ .)-]+\d{3,4}[ .-]?\d{3,4}"
_SIGNED = rf"{NAME}(?!\ \#?\d+\.?$){_DETAILS}(?:\.?\ *(?=\n|$)|(?:\.|(?<=\.))(?=\ ))"
_FORMAL = "(?:(?<=egards)|(?<=ishes)|(?<=cerely)|(?<=fully))"  # Only a signature follows these.
_SIGN_OFF = Rule(
    rf"""\s
    (?: (?<=[.!?)\n]\s) | (?<=\n) | (?<=[.!?]\s\s)
      | (?<![:"“']\s)(?<!\bsay\s)(?<!\bwith\s)(?<!\bor\s)
        (?=(?:Kind|Best|Warm)\ [Rr]egards|Best\ wishes|Regards,|Sincerely,|Cheers,|Thanks,
          |Many\ thanks|Best,|Thank\ you,|Warm\ wishes|Yours\ \w+ly) )
    (?:{_FAREWELL}[,.!]*\s+(?={_FAREWELL})){{0,3}} {_FAREWELL}
    (?P<signer> [,.!]*\ *\n\s*(?:[—–~-]+\ ?)? (?:{_SIGNED}|(?!{OPENER})[a-z]+$)
      | (?:[,!]\ |[,.!]?\ [—–~-]+\ ?) {_SIGNED}
      | (?:{_FORMAL}|(?<=heers))\.?\ {_SIGNED}
      | (?:,|{_FORMAL})\ *(?=\n)
      | {_FORMAL},\ [^\n]{{1,160}}+(?![^\n])
      | \.?\ {NAME}\.?$ | (?<=anks)\ {NAME},{_DETAILS}$
      | ,\ (?!{OPENER})[a-z]+$
      | [,.!]*(?:\ ?:\))?\ *(?=$|\n--)
    )"""
)
_MAY_SIGN_OFF = Rule(_FAREWELL_HINT.replace(" ", "[ ]"))
_DASHED = Rule(
    rf"(?:\n|\ (?<=[.!?]\ ))(?:--?|[—–~])(?<=[.!?\s]\s[-—–~]|\s--)\s?(?P<signer>{_SIGNED})"
)
# With no sign-off, a name is taken for a signature only if a job title or a contact follows it.
_CARD = Rule(
    rf"""\n(?<=[.!?\n]\n)(?P<signer>{NAME_WORD}\ {NAME}(?=\n|,\ |\ [|—–-]\ )
    (?=(?s:.){{0,120}}?(?:\b(?:{_ROLES})\b|{_PHONE}|\w@\w)){_DETAILS})(?=\n|$)"""
)
_ANNOUNCES = Rule(
    r""":$|\b(?i:details|address|contact|following|below|user|person|add|invite|remove|send|ship
        |deliver|call|reach|new|change|update|him|her|them|(?:this|these)\ \w+)\b
    |\b(?:of|for|to|is|by|with)$"""
)
# The message sends its reader to the signature.
_POINTS_TO_SIGNATURE = Rule(
    r"""\b(?:(?:number|address|details|e-?mail)\ (?:is\ |are\ )?below|signature
        |(?:new|this|following|below)\ (?:\w+\ )?(?:number|address|details|office))\b"""
)
_FIRST_PERSON = Rule(r"\b(?i:i|my|me|we|our)\b")
_LONGEST = 1_000  # Characters of a signature.

# What ends a signature under "-- ", the mark that mail programs put above one.
_AFTERTHOUGHT = Rule(
    r"""(?m)^\W*(?i:(?:p\.?\ ?(?:p\.?\ ?)?s|btw|by\ the\ way|oh|also|one\ more\ thing
        |(?:i\ )?(?:almost\ |nearly\ )?forgot)\b|edit:|update:)
    | ^\ufdd1
    | ^(?:PO|ID|(?i:order|invoice|ref(?:erence)?|account|ticket|case|serial))
      (?i:\ no|\ number)?[ .:\#]+[A-Z-]*\d(?!.*\ [a-z])
    # No signature opens with a whole sentence about its writer.
    | \A\s*(?=.*\b(?:I|[Mm]y)\b)\w\S*(?:\ \S+){5,40}[.?!]$"""
)
# SQL and Lua start a comment with the same mark, and a patch a line that it takes out.
_CODE = Rule(r"(?m)\A\s*--\ |^@@|[;{}]$|^\s*(?:SELECT|FROM|WHERE|INSERT|CREATE|select\ .*\ from)\b")

_MESSAGE = Rule(
    r"""\b(?:I|[Mm]y|[Ii]s|was|[Nn]ot|NOT|[Aa]lso|BTW|P\.?P?\.?S
    |(?i:please|cannot|errors?|fail\w+|edit|update|order|invoice|attached|urgent|asap|broken?
        |traceback|warning|cancel\w*|refund|today|tomorrow|tonight)
    |(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day(?!.*(?:day|Fri)\b)
    |\w+(?:Exception|Error))\b
    |n['’]t\b|\?(?!\w)|:$|^\s*(?:[-*•]|\d+[.)])\ |[{}=$€£\ufdd1]|\w\(|;$"""
)
_WAYS_TO_REACH = Rule(
    rf"""(?:\b(?i:tel(?:ephone)?|phone|ph|mob(?:ile)?|cell|fax|office|direct|e-?mail|web(?:site)?
          |[tmepwfoc])\b\.?:?\ *)?
      (?:<?(?:{_CONTACT}|(?:cid|tel):\S+)>?|@\w+
        |(?:\+|\b(?=0)|\()\d[\d ().-]{{6,}}\d|\b\d{{3}}[ .-](?:\d{{3}}[ .-])?\d{{4}}\b)
      (?:,?\ (?i:x|ext)\.?\ ?\d+)?
    | \b(?i:tel|phone|mobile|cell|fax|ext|[tmpf])\b\.?:?\ *\d[\d ().-]+
    | \((?i:s?he|they)/\w+\) | \bsince\ \d{{4}}
    | \b\d+\w?,?\ (?:[\w.'’]+\ ){{1,3}}(?:St|Street|Rd|Road|Ave|Avenue|Lane|Ln|Way|Drive|Dr
        |Blvd|Boulevard|Square|Place|Court|Park|Parkway|Plaza|Close|Row)\b
    | \b(?:Suite|Floor|Box)\ \d+ | \b\d+\w\w\ Floor | ,\ [A-Z]{{2}}\ \d{{5}}(?:-\d{{4}})?
    | \b[A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z]{{2}}\b"""
)
# By itself on a line, this is what the message is about. A home page or a profile is not.
_PAGE_OF_A_SITE = Rule(
    r"""https?://(?!\S*(?:linkedin|twitter|facebook|instagram|calendly)\.)[^\s/]+/[^\s~@]\S*$"""
)
_JOINING_WORDS = frozenset("of and at for the de van von der da la in plc".split())
_JOB = Rule(rf"\b(?i:{_ROLES}|owner|customer|team|sales|support|student|nurse|teacher)\b")
_FIRM = Rule(
    r"""\b(?i:ltd|limited|inc|llc|llp|plc|gmbh|corp(?:oration)?|co|company|group|partners|associates
        |university|college|institute|department|dept|hospital|council|agency|foundation)\b
    |\w\ &\ \w"""
)
_LINE = Rule(r"\s*\n([^\n]*)")
_LINES_KEPT = 4_096  # The same people sign again and again.
_MOST_LINES, _LONGEST_LINE, _WORDS_OF_A_JOB = 12, 160, 4

# RE2, for Arrow: without one of these, a text has no signature.
SIGNATURE_HINT = (
    rf"(?i:{_FAREWELL_HINT})|(?:[.!?]\s+|\n)(?:--?|[—–~])\s*\pL|\n-- ?\n"
    rf"|\n.*(?:\b(?:{_ROLES})\b|{_PHONE}|\w@\w)"
)
CARD_HINT = rf"(?:[.!?\n]\W*\n|>)\W*\p{{Lu}}\S* [\p{{Lu}}@](?s:.*)(?:{_ROLES}|{_PHONE}|\w@\w)"


def strip_signatures(text: str, keeps_cards: bool) -> str:
    """The text without its sign-offs and signatures.

    A card is a name and its details under no sign-off. It may be whom the message is about, so
    with `keeps_cards` it goes only if the message is about its writer.
    """
    whole = text
    if "\n--" in text:  # A mailing list puts its own under the writer's.
        text = _strip_delimited(_strip_delimited(text))
    text = _strip_card(_strip_dashed_name(_strip_sign_offs(text)), keeps_cards)
    if text == whole:
        return text
    has_lost_lines = text.count("\n") + 2 < whole.count("\n")
    return whole if has_lost_lines and _POINTS_TO_SIGNATURE.pattern.search(text.lower()) else text


def has_message(text: str) -> bool:
    """Whether a mail program's signature box holds a sentence, or anything else of a message."""
    for line in text.split("\n"):
        rest = _WAYS_TO_REACH.pattern.sub(" ", line[:_LONGEST])
        is_sentence = sum(word.islower() for word in rest.split()) > 1 and not _is_detail(line)
        if is_sentence or _MESSAGE.pattern.search(rest):
            return True
    return False


@lru_cache(_LINES_KEPT)
def _is_detail(line: str) -> bool:
    """Whether a line is no more than a name, a job title, a firm, or ways to reach them."""
    if len(line) > _LONGEST or _PAGE_OF_A_SITE.pattern.match(line):
        return False
    rest = _WAYS_TO_REACH.pattern.sub(" ", line)
    if len(rest) > _LONGEST_LINE or _MESSAGE.pattern.search(rest) or re.search(r"\d|\w:\s", rest):
        return False
    words = re.findall(r"[^\W\d_][\w'’-]*", rest)
    small = [word for word in words if word.islower() and word not in _JOINING_WORDS]
    if not small or (len(words) == 1 and words[0] in GIVEN_NAMES):
        return True
    is_job = _JOB.pattern.search(rest) is not None and not rest.rstrip().endswith((".", "!"))
    return is_job and len(small) <= 2 and len(words) <= _WORDS_OF_A_JOB


def _end_of_details(text: str, start: int) -> int:
    """Where the lines of a signature end, that follow the name which ends at `start`."""
    for _ in range(_MOST_LINES):
        line = _LINE.pattern.match(text, start)
        if not line or not _is_detail(line[1]):
            break
        start = line.end()
    return start


def _end_of_signature(text: str, start: int) -> int:
    """As `_end_of_details`, but up to the last line that is surely a job, a firm or a contact.

    Capitals alone do not tell a firm from an afterthought such as "Wrong Size". But a firm is
    expected under a name and a job, and a town and a country under a street.
    """
    expected = 0
    for at, line in enumerate(_LINE.pattern.finditer(text, start, _end_of_details(text, start))):
        if _is_surely_detail(line[1]):
            is_first_job = at == 0 and _JOB.pattern.search(line[1]) is not None
            start, expected = (
                line.end(),
                2 if re.match(r"\d+\w?,? [A-Z]", line[1]) else is_first_job,
            )
        elif expected:
            start, expected = line.end(), expected - 1
    return start


@lru_cache(_LINES_KEPT)
def _is_surely_detail(line: str) -> bool:
    has_no_words = not any(map(str.isalnum, line))
    return has_no_words or any(rule.pattern.search(line) for rule in (_JOB, _FIRM, _WAYS_TO_REACH))


def _strip_sign_offs(text: str) -> str:
    kept, position = [], 0
    for hint in _MAY_SIGN_OFF.pattern.finditer(lower(text)):
        found = hint.start() >= position and _SIGN_OFF.pattern.match(text, hint.start())
        if not found:
            continue
        signer = found["signer"].strip(",.!:) \n—–~-")
        if signer.isalpha() or _is_detail(signer):
            kept.append(text[position : found.start()].rstrip())
            position = _end_of_signature(text, found.end())
    return "".join([*kept, text[position:]]).rstrip()


def _strip_delimited(text: str) -> str:
    message, mark, rest = text.rpartition("\n-- \n")
    if not mark:
        # Without its space, the mark may be a mere rule between two parts of the message.
        message, mark, rest = text.rpartition("\n--\n")
        if not mark or _end_of_details("\n" + rest, 0) <= len(rest):
            return text
    afterthought = _AFTERTHOUGHT.pattern.search(rest)
    signature = rest[: afterthought.start()] if afterthought else rest
    if len(signature) > _LONGEST or _CODE.pattern.search(signature):
        return text
    return f"{message.rstrip()}\n{rest[len(signature) :]}".rstrip()


def _closing(rule: Rule, text: str) -> re.Match[str] | None:
    """Where a rule finds a name, under which there are only the lines of a signature."""
    for found in rule.pattern.finditer(text, max(len(text) - _LONGEST, 0)):
        if _end_of_details(text, found.end()) == len(text) and _is_detail(found["signer"]):
            return found
    return None


def _without_closing(text: str, found: re.Match[str]) -> str:
    return text[: found.start()].rstrip() + text[_end_of_signature(text, found.end()) :]


def _strip_dashed_name(text: str) -> str:
    has_dash = "-" in text or "—" in text or "–" in text or "~" in text
    found = _closing(_DASHED, text) if has_dash else None
    if not found:
        return text
    # After a headline, a dash sets off a subject; in a list, an item.
    message = text[: found.start()].rstrip()
    is_known = found["signer"].split()[0].strip(",.").lower() in GIVEN_NAMES
    is_signed = "," in found[0] or _FIRST_PERSON.pattern.search(message)
    is_item = "\n-" in message or (found[0].lstrip()[:2] == "- " and not is_known)
    if not is_signed or is_item or message.endswith(":"):
        return text
    return _without_closing(text, found)


def _strip_card(text: str, keeps_cards: bool) -> str:
    found = _closing(_CARD, text) if "\n" in text else None
    if not found:
        return text
    message = text[: found.start()].rstrip()
    if keeps_cards and not _FIRST_PERSON.pattern.search(message):
        return text
    if _ANNOUNCES.pattern.search(message.rpartition("\n")[2]):
        return text
    return _without_closing(text, found)
