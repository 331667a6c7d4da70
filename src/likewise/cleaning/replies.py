"""Tells what the sender of a mail wrote or forwarded from the earlier mail that it quotes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from likewise.cleaning.rule import CuedRule, lower, mentions

_ADDRESS = r"[^\s@]{1,80}@[^\s@]{1,80}"
# Every span has a bound, or one long line would take hours.
_VALUE, _REST = r".{0,300}?", r".{0,300}+"
_TIME = r"\d:\d\d"
_DAY = r"(?:\d|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec))"
# Within a line, no sentence ends; "Jan. 5" and "a.m. Dana" do not end one.
_SPAN = (
    r"(?:[^\n.!?]|[.!?](?=\S| \d)"
    r"|(?:(?<=\b[A-Za-z])|(?<=Dr|Mr|Ms)|(?<=Mrs|Inc|Ltd))\.(?= )){0,120}?"
)
_WROTE = r"\s(?:wrote|writes) ?(?::|-{3,})"
# "On Monday the bank wrote:" is the writer's own story, so a time, an address or a line is needed.
_ATTRIBUTION = (
    rf"(?:^|\s)(?:> ?|-{{1,9}} )?On {_DAY}(?=(?s:.){{0,250}}?{_WROTE})"
    rf"(?>{_SPAN}(?:{_TIME}|\n?[^\s@]@)){_SPAN}(?:\n{_SPAN})?{_WROTE}"
    rf"|(?:^|\n)(?=.{{0,250}}?(?: wrote| writes|>:))"
    rf"(?:On {_DAY}(?>{_SPAN}\d{_SPAN}, ){_SPAN}{_WROTE}"
    rf"|{_SPAN}<{_ADDRESS}>(?:{_WROTE}| wrote on .{{0,80}}:)"
    rf"|\d{{4}}-\d\d-\d\d \d?{_TIME}{_VALUE}<{_ADDRESS}>:"
    # Above lines that are marked as quoted, a name will do.
    rf"|(?:[A-Z][\w.'’-]*,? ){{0,3}}[A-Z][\w.'’-]*{_WROTE}(?=\s*\n>))"
)
_FIELD = r"\*?(?:From|Sent|Date|To|Cc|CC|Bcc|Reply-To|Subject|Importance|Attachments):"
# A journey has a From, a To and a Date too.
_HEADER = (
    rf"(?:^|\s)(?:[_-]{{5,80}}\s*)?(?=\*?From:(?:{_VALUE}\s\*?Sent:{_VALUE}\s\*?(?:To|Cc|Subject):"
    rf"|{_REST}(?:\n+{_FIELD}.*+){{1,6}}\n+\*?Subject:"
    rf"|(?={_VALUE}@){_REST}\n+\*?(?:Sent|Date|To):.*+\n+\*?(?:Date|To):))"
)
_FORWARD = (
    r"(?im:^[> ]*)?(?i:-{2,20} ?forwarded (?:message|by .{1,120}?) ?-{2,}|begin forwarded message:)"
)
_ORIGINAL = r"(?i:-{2,20} ?(?:original|reply) message ?-{2,})"
_REPLY_LINE = (
    r"(?i:[#=_—–-][ #=_—–-]{0,80}"
    r"(?:please )?(?:type |write |enter )?(?:your )?(?:reply|respond|write)"
    r"(?: only)? above this line[ #=_.—–-]*|(?m:^)(?:please )?(?:(?:type|write) your )?reply above "
    r"this line.*)"
)
# What starts an earlier mail. Of two that start at one place, the first here counts.
_FORWARD_MARK = CuedRule(_FORWARD, ("forwarded ",), reach=60)
_REPLY_MARK = CuedRule(rf"(?<![#=_—–-]){_REPLY_LINE}", ("above this line",), reach=120)
_REPLY_MARKS = (CuedRule(_ATTRIBUTION, ("wrote", "writes", ">:"), reach=450), _REPLY_MARK)
_MARKS = (
    _FORWARD_MARK,
    *_REPLY_MARKS,
    CuedRule(_ORIGINAL, ("original message", "reply message"), reach=21),
    CuedRule(_HEADER, ("from:",), reach=100),
)
_ROUTE = r"(?:From|Sent|Date|To|Cc|CC|Reply-To):.*"
_OWN_HEADER = rf"(?:{_ROUTE}\n)*(?:From|To):(?={_VALUE}@).*+(?:\n{_ROUTE})*"
# The subject is left, as the first line of what was forwarded, unless the body follows on its line.
_HEADER_LINES = rf"\A(?:\s*{_FIELD}.*(?=\n))+"
_QUOTED_LINES = r"(?m)(?:^[ \t]*>.*\n?)+"

# The next five are for notes in lower case, which is several times quicker than ignoring case.
_SHOWS_WHAT_FOLLOWS = (
    r"\b(?:below|beneath|inline|in-line|forward(?:ed|ing)|fwd?|fyi|fya|following(?! up)|passing"
    r"|in (?:red|blue|green|yellow|orange|purple|colou?r|bold|italics|caps|capitals|brackets)"
    r"|highlighted|(?:my|our|see) (?:answers|comments|notes|replies|responses|edits)"
    r"|(?:loop|cc|copy)'?ing|(?<!look )(?<!looking )forward)\b"
)
_LEANS_ON_WHAT_FOLLOWS = (
    r"\b(?:(?:this|these)(?! (?:morning|week|month|year|time|app)\b)|attached|thoughts|advise"
    r"|her|him|his|s?he|(?:got|received|sent|came)\b.{0,30}\b(?:e?-?mail|message|note|it)"
    r"|here(?:['’]s| is| are)|sent (?:me|us)|wrote|yours|over to|any ideas?"
    r"|inbox|spam|junk|(?:not|outside) my)\b|(?:^|[.,]\s)(?:from|another)\b"
)
# In a note that tells nothing of its writer, these words do so too.
_HANDS_ON = (
    r"\b(?:that|it|one|they|them|their|see|look|handle|think|e?-?mail|message)\b"
    r"|(?:^|[.,]\s)(?:please|pls|(?:can|could|would) (?:you|someone)|for)\b"
)
# A writer who asks what they can do, and points to nothing, is not handing a mail on.
_ASKS_FOR_ONESELF = (
    r"(?s)^(?!.*\b(?:that|it|one|they|them|reply|respond|answer|ignore|do\W*$))"
    r".*\b(?:(?:can|could|do|will|am) i|i (?:need|want|would like|can(?:not|['’]t)))\b"
)
_ANSWERS = (
    r"\b(?:yes|no|ok(?:ay)?|sure|fine|agree\w*|approv\w+|accept\w*|confirm\w*|ahead|same|too"
    r"|above|both|either|those|there|then|so|will|(?:my|the) (?:answer|reply|vote|choice)"
    r"|happy|suits?|prefer\w*|cho+se|(?:propos|suggest|offer|quot)\w+|offer|option)\b"
)
_SHOWS_OUTPUT = (
    r"(?i)\b(?:error|exception|warning|says?|said|shows?|prints?|output|reads?|fail\w*)\b"
)
_LETTER = r"(?im)^[> ]*(?:hi|hello|dear|thanks?|(?:\w+ )?regards)\b"
_CORRESPONDENCE = r"(?i)\?|\b(?:i|we|you|your)\b"
# A header's line in any language: a word, and an address.
_ANY_ROUTE = rf"(?:.{{0,80}}:\n[> \n]*)?\w+ ?: .{{0,80}}?{_ADDRESS}"
# Words. A shorter note cannot be the whole message; a longer one is, unless it says otherwise.
_SHORT_NOTE, _LONG_NOTE = 4, 40
_STORY = 10  # Words. In a note of this length, "it" and "they" have something of its own to mean.
_LONGEST_HEADER = 600  # Characters.

# RE2, for Arrow: without one of these, a text quotes no mail.
REPLY_HINT = (
    r"wrote|writes|From:|To:|(?i:message ?[-:]|above this line|forwarded by)|(?m:^[ \t]*>|>:)"
)
_HINT_WORDS = (">", "wrote", "writes", "from:", "to:", "message", "this line", "forwarded")


class Mail(NamedTuple):
    parts: list[str]  # What the sender wrote, and then each mail that was passed on.
    quoted: list[str]  # The rest.
    may_be_forward: bool = False  # Only the note's wording says that `quoted` was not passed on.


def read_mail(text: str, words_of: Callable[[str], str]) -> Mail:
    """Splits a mail. `words_of` takes the greeting and the signature out of a note."""
    if not mentions(text, _HINT_WORDS):
        return Mail([text], [])
    opening = _REPLY_MARK.pattern.match(text)
    text = text[opening.end() if opening else 0 :].lstrip()
    header = re.match(_OWN_HEADER, text)
    text = text[header.end() :].lstrip() if header else text
    mail = _split(text, words_of)
    return mail._replace(quoted=[header[0], *mail.quoted]) if header else mail


def _split(text: str, words_of: Callable[[str], str]) -> Mail:
    lowered = lower(text)
    marks = [(found, mark) for mark in _MARKS if (found := mark.search(text, lowered))]
    if not marks:
        return _split_marked(text, is_announced=False)
    found, mark = min(marks, key=lambda each: each[0].start())
    note, rest = text[: found.start()], text[found.end() :]
    if mark is _FORWARD_MARK:
        return _forwarded(note, rest)
    if mark in _REPLY_MARKS and re.match(r" *\n\s*>", rest):
        # With no line of their own under it, the writer has answered inside the quote.
        if not re.search(r"\n *[^>\s]", rest) and _shows_what_follows(words_of(note)):
            return _forwarded(note, rest)
        return _split_marked(f"{note}\n{rest}", is_announced=True)
    # Outlook puts the same header above a mail that is answered and one that is passed on.
    words = words_of(note)
    is_kept = not words or _shows_what_follows(words) or re.match(r"(?i)fwd?:", note)
    is_reply = mark in _REPLY_MARKS or re.match(r"(?i)re:", note) or _greets_sender(note, rest)
    subject = re.search(r"Subject:\*? *(?i:(re)|(fwd?)):", rest[:_LONGEST_HEADER])
    is_in_thread, was_forwarded = bool(subject and subject[1]), bool(subject and subject[2])
    if is_kept or not (
        is_reply or (not was_forwarded and _stands_alone(words.lower(), is_in_thread))
    ):
        return _forwarded(note, rest)
    own = _split_marked(note, is_announced=False)
    return Mail(own.parts, [*own.quoted, rest], may_be_forward=not (is_reply or is_in_thread))


def _shows_what_follows(note: str) -> bool:
    return note.rstrip().endswith(":") or re.search(_SHOWS_WHAT_FOLLOWS, note.lower()) is not None


def _greets_sender(note: str, earlier: str) -> bool:
    """Nobody passes a mail on to the one who wrote it."""
    greeted = re.match(r"(?i:hi|hello|hey|dear) ([A-Z]\w+)", note)
    sender = greeted and re.match(r"\s*\*?From:([^<\n]{0,80})[<\n]", earlier)
    return bool(greeted and sender and greeted[1] in re.findall(r"\w+", sender[1]))


def _stands_alone(words: str, is_in_thread: bool) -> bool:
    """Whether a note is a message of its own, and not one that passes the earlier mail on."""
    count = len(words.split())
    if count >= _LONG_NOTE:
        return True
    if count < _SHORT_NOTE or re.search(_LEANS_ON_WHAT_FOLLOWS, words):
        return False
    if re.search(r"\bmy\b", words):
        return True
    if re.search(_ASKS_FOR_ONESELF, words):
        return True
    is_own_story = count >= _STORY and re.search(r"\b(?:i|me)\b", words) is not None
    return is_in_thread and (is_own_story or not re.search(_HANDS_ON, words))


def needs_quote(message: str, quoted: str) -> bool:
    """Whether the mail that a message answers could change what it means.

    It cannot if the writer tells of their own affair, points to nothing, and quotes no number.
    """
    message = message.lower()
    is_own = len(message.split()) > _SHORT_NOTE + 1 and re.search(r"\bmy\b", message)
    points = (re.search(words, message) for words in (_LEANS_ON_WHAT_FOLLOWS, _HANDS_ON, _ANSWERS))
    body = re.sub(rf"(?m)^{_FIELD}.*", "", quoted)
    return not is_own or any(points) or re.search(r"\d", body) is not None


def _forwarded(note: str, mail: str) -> Mail:
    """All that is passed on stays, with the mail that it quotes in turn."""
    mail = re.sub(r"(?m)^[ \t]*> ?", "", mail) if mail.lstrip().startswith(">") else mail
    header = re.match(_HEADER_LINES, mail)
    if not header:
        return Mail([note, mail], [])
    subject = re.search(r"Subject:\*? *(.*)", header[0])
    body = mail[header.end() :]
    return Mail([note, subject[1] if subject and note.strip() else "", body], [header[0]])


def _split_marked(text: str, is_announced: bool) -> Mail:
    """Takes out the lines under ">". An answer may stand above, between or under them."""
    if ">" not in text:
        return Mail([text], [])
    own, quoted, position = list[str](), list[str](), 0
    for found in re.finditer(_QUOTED_LINES, text):
        before = text[position : found.start()]
        if passed_on := re.match(rf"[> ]*(?:{_FORWARD}|(?={_FIELD}|{_ANY_ROUTE}))", found[0]):
            mail = _forwarded(
                "".join([*own, before]), "> " + text[found.start() :][passed_on.end() :]
            )
            return Mail(mail.parts, quoted + mail.quoted)
        is_first = is_announced and not position
        if is_first or _is_quoted_mail(found[0], before.rstrip().rpartition("\n")[2], is_announced):
            own.append(before)
            quoted.append(found[0])
        else:
            own.append(before + found[0])
        position = found.end()
    return Mail(["".join([*own, text[position:]])], quoted)


def _is_quoted_mail(lines: str, line_above: str, is_announced: bool) -> bool:
    """Writers also put ">" before what they paste: an error, a command, a passage to work on."""
    if line_above.endswith(":") or re.match(r"\s*>>> \S*[=(]|\s*>>> (?:import|from) ", lines):
        return False
    if is_announced:
        return True
    if _shows_what_follows(line_above) or re.search(_SHOWS_OUTPUT, line_above + lines):
        return False
    is_short = 0 < len(line_above.split()) < _SHORT_NOTE
    if is_short or re.search(_LEANS_ON_WHAT_FOLLOWS, line_above.lower()):
        return False
    is_own_affair = line_above.startswith(("My ", "I ")) and re.search(_CORRESPONDENCE, lines)
    return bool(is_own_affair or re.search(_LETTER, lines))
