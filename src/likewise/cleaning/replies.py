"""Quoted mail, and what mail programs and helpdesks add to a message. All patterns are RE2's."""

from likewise.cleaning.steps import replace, where
from likewise.text.columns import Column

_TO_END = r"(?s:.*)"
_ASKS_NOTHING = r"(?:[^?]|\?\S)*$"
_ADDRESS = r"[^\s@]+@[^\s@]+"
_TIME = r"\d:\d\d"
_DAY = r"(?:\d|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec))"
# Within a line, no sentence ends; "Jan. 5" and "a.m. Dana" do not end one.
_SPAN = r"(?:[^\n.!?]|[.!?]\S|\. \d|(?:\b[A-Za-z]|Dr|Mr|Mrs|Ms|Inc|Ltd)\. )*"
_WROTE = r"\s(?:wrote|writes) ?(?::|-{3,})"
# "On Monday the bank wrote:" is the writer's own story, so a time, an address or a line is needed.
_ATTRIBUTION = (
    rf"(?:(?:^|\s)(?:> ?|-+ )?On {_DAY}{_SPAN}(?:{_TIME}|\n?{_ADDRESS}){_SPAN}"
    rf"(?:\n{_SPAN})?{_WROTE}"
    rf"|(?:^|\n)On {_DAY}{_SPAN}\d{_SPAN}, {_SPAN}{_WROTE}"
    rf"|(?:^|\n){_SPAN}<{_ADDRESS}>(?:{_WROTE}| wrote on .*:)"
    rf"|(?:^|\n)\d{{4}}-\d\d-\d\d \d?{_TIME}.*<{_ADDRESS}>:)"
)
# Above lines that are marked as quoted, less will do.
_ANNOUNCEMENT = rf"(?:{_ATTRIBUTION}|(?:^|\n){_SPAN}(?:{_WROTE}|<{_ADDRESS}>{_SPAN}:))"
_QUOTED_LINES = r"(?:\n+[ \t]*>.*)+"
_ROUTE = r"(?:From|Sent|Date|To|Cc|CC|Reply-To):.*"
_FIELD = r"\*?(?:From|Sent|Date|To|Cc|CC|Bcc|Reply-To|Subject|Importance|Attachments):"
# A journey has a From, a To and a Date too.
_HEADER = (
    r"(?:^|\s)(?:[_-]{5,}\s*)?\*?From:(?:.*\s+\*?Sent:.*\s+\*?(?:To|Cc|Subject):"
    rf"|.*(?:\s+{_FIELD}.*)+\s+\*?Subject:|.*@.*\s+\*?(?:Sent|Date|To):.*\s+\*?(?:Date|To):)"
)
_HEADER_LINES = rf"(?:\n+(?:> ?)?{_FIELD}.*)+"
_FORWARD = r"(?i:-{2,} ?forwarded message ?-{2,}|begin forwarded message:)"
_ORIGINAL = r"(?i:-{2,} ?(?:original|reply) message ?-{2,})"
_REPLY_LINE = (
    r"(?i:[#=_—–-][ #=_—–-]*(?:please )?(?:type |write |enter )?(?:your )?(?:reply|respond|write)"
    r"(?: only)? above this line[ #=_.—–-]*|(?m:^)(?:please )?(?:(?:type|write) your )?reply above "
    r"this line.*)"
)
_SUBJECT = (
    r"^(?:(?i:re|fwd?)(?:\[\d+\])? ?: *|(?:AW|WG|SV): +|Subject: +|\[(?i:external|ext)\]:? *"
    r"|\[(?i:ticket|case|request) ?(?:ID)?:? ?#?[\w-]*\d\]:? *)+"
)
_BANNER = (
    r"(?i)^\W*(?:(?:caution|warning|external(?: e-?mail)?)\W+)?this (?:e-?mail|message) "
    r"(?:originated|came|was sent|is) from (?:outside|an external)[^.\n]*[.\n]"
    r"(?:\s*(?:please )?(?:do not|don't) (?:click|open)[^.]*\.)?"
)
_DEVICE = (
    r"(?:\s(?:[—–-]+\s*)?Sent|\n(?:[—–-]+\s*)?sent) (?:from|via|with|using) "
    r"(?i:(?:my |the )?(?:iphone|ipad|android|samsung|galaxy|blackberry|huawei|pixel|verizon|"
    r"t-mobile|mobile|smartphone|phone|tablet|outlook|yahoo|gmail|proton|mail for|aol))"
    r"(?: (?:[A-Z0-9][\w&-]*|for|on|smartphone|device|phone|tablet|secure email|app))*\.?"
    r"(?i:[ ,-]*(?:please |so )*(?:excuse|forgive|pardon) [^.\n]*\.?)?"
    r"|\sGet Outlook for (?:iOS|Android|Mac)(?: ?<http[^>]*>)?"
)
_MAIL = r"(?:e-?mail|message|communication|transmission)"
_NOTICE = (
    rf"(?:(?:This|THIS|The (?:information|contents?) (?:\w+ )?(?:in|of|with) this) "
    rf"(?i:(?:electronic )?{_MAIL}"
    r"(?:,? \(?(?:and|including|together with|with)\s[^.?!]*)?"
    r"\s(?:is|are|may\s(?:be|contain)|contains?)\s"
    r"(?:(?:strictly|private|and|legally|information|that|which|is|may|be)\s)*"
    r"(?:confidential|privileged|proprietary|(?:intended|meant)\s(?:only|solely|exclusively|for\sthe)))"
    r"|If (?i:you(?: are|'re) not the intended recipient)"
    rf"|If (?i:you (?:have )?received this {_MAIL} (?:in error|by mistake),? (?:please|notify))"
    r"|P(?i:lease consider the environment before printing)"
    rf"|You(?: are|'re)? receiv(?:ed|ing) this (?:{_MAIL} |notification )?because"
    r"|(?:To unsubscribe(?: from th[^.?!]*)?,? (?:please )?(?:click|visit|reply|send)"
    r"|Click here to unsub)"
    rf"|This {_MAIL} (?:has been|was) (?:scanned|checked) for viruses"
    rf"|This {_MAIL} is a service from|Reply to this {_MAIL} directly"
    r"|To add additional comments, reply to this)"
)
_NOTICE_TITLE = r"(?i:(?:confidentiality|legal|important|privacy)? ?(?:notice|note|disclaimer)\W+)"
_QUOTE_HINT = r"wrote|writes|From:|(?i:message ?[-:]|above this line)|(?m:^>|>:)"


def strip_replies(texts: Column) -> Column:
    texts = where(texts, _QUOTE_HINT, _strip_quotes)
    texts = replace(texts, _SUBJECT)
    return where(texts, r"(?i:\bsent |get outlook|this|recipient|unsub|printing)", _strip_notices)


def _strip_quotes(texts: Column) -> Column:
    # What is forwarded is the message, so it loses only its header.
    texts = replace(texts, rf"{_FORWARD}(?:{_HEADER_LINES})?", "\n")
    texts = replace(texts, rf"(?:^|\n)From:.*(?:\n{_FIELD}.*)*\nSubject: *(?i:fwd?):.*", "\n")
    texts = replace(texts, f"^{_REPLY_LINE}")
    texts = replace(texts, rf"^(?:{_ROUTE}\n)*(?:From|To):.*@.*(?:\n{_ROUTE})*")
    # An answer may stand under lines that are marked as quoted, or between them.
    texts = where(texts, rf"{_ANNOUNCEMENT} *\n+[ \t]*>", _strip_marked_quotes)
    texts = replace(texts, f"(?:{_ATTRIBUTION}|{_ORIGINAL}|{_HEADER}|{_REPLY_LINE}){_TO_END}")
    # Unannounced, a quote starts as prose does; one after a colon is shown on purpose.
    prose = rf">(?:[> ]* )?(?:[A-Z][a-z' ,]|(?:[a-z']+,? ){{4}}).*(?:{_QUOTED_LINES})?"
    return replace(replace(texts, f"^{prose}"), rf"([^:,\s])\s*\n{prose}", r"\1")


def _strip_marked_quotes(texts: Column) -> Column:
    return replace(texts, rf"(?:{_ANNOUNCEMENT} *)?{_QUOTED_LINES}", "\n")


def _strip_notices(texts: Column) -> Column:
    texts = replace(texts, _BANNER)
    texts = replace(texts, rf"\s(?:[*_=-]{{2,}}\s*)?{_NOTICE_TITLE}?{_NOTICE}{_ASKS_NOTHING}")
    return replace(texts, rf"(?m:(?:{_DEVICE}) *$)")
