"""What mail programs, helpdesks and lawyers add to a message."""

import re

from likewise.cleaning.rule import CuedRule, lower
from likewise.text.sentences import sentences_of

_TICKET = r"\[(?i:ticket|case|request) ?(?:ID)?:? ?#?[\w-]*\d\]"
_SUBJECT = (
    r"^(?:(?i:re|fwd?)(?:\[\d+\])? ?: *|(?:AW|WG|SV): +|Subject: +|\[(?i:external|ext)\]:? *"
    rf"|{_TICKET}:? *)+"
)
_SUBJECT_MARKS = re.compile(_SUBJECT)
_BANNER = re.compile(
    r"(?i)^\W*(?:(?:caution|warning|external(?: e-?mail)?)\W+)?this (?:e-?mail|message) "
    r"(?:originated|came|was sent|is) from (?:outside|an external)[^.\n]*[.\n]"
    r"(?:\s*(?:please )?(?:do not|don't) (?:click|open)[^.]*\.)?"
)
_DEVICE = (
    r"(?:\s(?:[—–-]{1,3}\s?)?Sent|\n(?:[—–-]{1,3}\s?)?sent) (?:from|via|with|using) "
    r"(?i:(?:my |the )?(?:iphone|ipad|android|samsung|galaxy|blackberry|huawei|pixel|verizon|"
    r"t-mobile|mobile|smartphone|phone|tablet|outlook|yahoo|gmail|proton|mail for|aol))"
    r"(?: (?:[A-Z0-9][\w&-]*|for|on|smartphone|device|phone|tablet|secure email|app))*\.?"
    r"(?i:[ ,-]*(?:please |so )*"
    r"(?:excuse|forgive|pardon) [\w ]{0,40}(?:typos?|brevity|errors|mistakes)\.?)?"
    r"|\sGet Outlook for (?:iOS|Android|Mac)(?: ?<http[^>]*>)?"
)
_MAIL = r"(?:e-?mail|message|communication|transmission)"
_NOTICE = (
    rf"(?:(?:This|THIS|The (?:information|contents?) (?:\w+ )?(?:in|of|with) this) "
    rf"(?i:(?:electronic )?{_MAIL}"
    r"(?:,? \(?(?:and|including|together with|with)\s[^.?!]{0,200})?"
    r"\s(?:is|are|may\s(?:be|contain)|contains?)\s"
    r"(?:(?:strictly|private|and|legally|information|that|which|is|may|be)\s)*"
    r"(?:confidential|privileged|proprietary|(?:intended|meant)\s(?:only|solely|exclusively|for\sthe)))"
    r"|If (?i:you(?: are|'re) not the intended recipient)"
    rf"|If (?i:you (?:have )?received this {_MAIL} (?:in error|by mistake),? (?:please|notify))"
    r"|P(?i:lease consider the environment before printing)"
    rf"|You(?: are|'re)? receiv(?:ed|ing) this (?:{_MAIL} |notification )?because "
    r"you(?:'re| are| have| were)? (?:subscribed|signed up|opted|"
    r"registered|mentioned|watching|a member)"
    r"|(?:To unsubscribe(?: from th[^.?!]{0,80})?,? (?:please )?(?:click|visit|reply|send)"
    r"|Click here to unsub)"
    rf"|This {_MAIL} (?:has been|was) (?:scanned|checked) for viruses"
    rf"|This {_MAIL} is a service from|Reply to this {_MAIL} directly"
    r"|To add additional comments, reply to this)"
)
_NOTICE_TITLE = r"(?i:(?:confidentiality|legal|important|privacy)? ?(?:notice|note|disclaimer)\W+)"
# After a colon or a quotation mark, the writer is showing a notice.
_OPENS_NOTICE = (
    rf"(?<!:)(?:(?<=[.!?])\s|\n|(?<=\n)\s)(?:[*_=-]{{2,80}}\s*)?{_NOTICE_TITLE}?(?:{_NOTICE})"
)
_LEGAL = (  # In lower case.
    r"confidential|privileg|recipient|addressee|sender|intended|in error|by mistake"
    r"|delete (?:it|th|all)"
    r"|destroy|disclos|distribut|disseminat|prohibited|unauthori[sz]ed|unlawful|liabil|virus"
    r"|views|opinions|unsubscri|registered (?:in|office)|do not print|privacy|rights reserved"
)
# After "This mail is confidential", a writer says why or until when, and a lawyer does not.
_ENDS_AS_A_NOTICE = (
    r"^\W*(?:\w+\W*){0,3}+$|law|legal|protect|propri|propert|copyright|solely|exempt"
)
_PERSONAL = r"\b(?:I|[Mm]y|me|P\.?S)\b|\?(?!\S)"
_REGISTERED = r"(?m)\n[^\n.?]{0,80}\bregistered (?:in [A-Z]|office)"
_NOTICE_CUES = (
    *("this e", "this mess", "this comm", "this trans", "this notif"),
    *("recipient", "printing", "unsub", "to this"),
)
_OPENINGS = (
    CuedRule(_OPENS_NOTICE, _NOTICE_CUES, reach=180),
    CuedRule(_REGISTERED, ("registered ",), reach=82),
)
_DEVICE_LINE = CuedRule(rf"(?m:(?:{_DEVICE}) *$)", ("sent ", "get outlook"), reach=6)

# RE2, for Arrow: without one of these, a text has no notice.
NOTICE_HINT = (
    rf"{_SUBJECT}|{_NOTICE}|{_REGISTERED}"
    r"|(?i:\bsent |get outlook|^\W*(?:caution|warning|external|this ))"
)


def strip_subject_marks(text: str, keeps_ticket: bool) -> str:
    """The text without "Re:", "[EXTERNAL]" and the like, or a warning that it came from outside."""
    if marks := _SUBJECT_MARKS.match(text):
        tickets = re.findall(_TICKET, marks[0]) if keeps_ticket else []
        text = " ".join([*tickets, text[marks.end() :]])
    if banner := _BANNER.match(text):
        text = text[banner.end() :]
    return text.strip()


def strip_notices(text: str) -> str:
    """The text without legal notices, and lines such as "Sent from my iPhone"."""
    lowered = lower(text)
    for opening in _OPENINGS:
        while (found := opening.search(text, lowered)) and (end := _end_of_notice(text, found)):
            text = f"{text[: found.start()].rstrip()}\n{text[end:]}".rstrip()
            lowered = lower(text)
    if found := _DEVICE_LINE.search(text, lowered):
        return (text[: found.start()] + found.re.sub("", text[found.end() :])).rstrip()
    return text


def _end_of_notice(text: str, opening: re.Match[str]) -> int | None:
    """A notice goes on while it sounds like one. None if the writer is only speaking of one."""
    end = opening.end()
    # A line that goes on in lower case was only wrapped.
    sentences = sentences_of(re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", text[end:]))
    if re.search(_PERSONAL, sentences[0]):
        return None
    is_secret = opening[0].lower().endswith(("confidential", "privileged", "proprietary"))
    if is_secret and not re.search(rf"{_LEGAL}|{_ENDS_AS_A_NOTICE}", sentences[0].lower()):
        return None
    end += len(sentences[0])
    for sentence in sentences[1:]:
        if re.search(_PERSONAL, sentence) or not re.search(_LEGAL, sentence.lower()):
            break
        end += len(sentence)
    return end
