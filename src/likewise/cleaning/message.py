"""Applies every rule to one text, in the order in which a mail's layers come off."""

import re
from functools import lru_cache, partial

from likewise.cleaning.greetings import GREETING_HINT, strip_greetings
from likewise.cleaning.markup import MARKUP_HINT, strip_html, strip_markdown
from likewise.cleaning.notices import NOTICE_HINT, strip_notices, strip_subject_marks
from likewise.cleaning.replies import REPLY_HINT, needs_quote, read_mail
from likewise.cleaning.signatures import CARD_HINT, SIGNATURE_HINT, strip_signatures

# RE2, for Arrow, which passes over the texts that no rule would change far sooner than Python.
HINTS = (MARKUP_HINT, REPLY_HINT, NOTICE_HINT, GREETING_HINT, SIGNATURE_HINT)
# Without one of these, `keeps_details` changes nothing.
DETAIL_HINT = (
    rf"{REPLY_HINT}|{CARD_HINT}|\B@\w|\]|(?i)href|src=|&gt;|\byou"
    r"|<(?:input|option|blockquote|title|del|s|strike)\b"
)

_FENCED = re.compile(r"(?m)^(```|~~~)[\w+-]*\n((?:[^`~]++|[`~](?![`~]{2}))++)(?<=\n)\1$")
_SET_ASIDE = "\ufdd1"  # Unicode keeps this character for a program's own use.
_WORDS = re.compile(r"[^\s!-/:-@\[-`{-~]|[:;]-?[()]")


def message_of(text: str, keeps_details: bool = False) -> str:
    """What the sender wrote or forwarded. A step that would leave no word is not taken.

    With `keeps_details`, also whatever else can tell two messages apart: the mail that is
    answered, where links and images point, a page's title, what is struck out, a ticket's number,
    and who is spoken to.
    """
    if _SET_ASIDE in text:
        return text
    blocks: list[str] = []
    if "```" in text or "~~~" in text:
        text = _FENCED.sub(lambda found: _set_aside(blocks, found[2].removesuffix("\n")), text)
    if "<" in text or "&" in text:
        text = _or_else(strip_html(text, keeps_details, partial(_set_aside, blocks)), text)
    text = _or_else(strip_markdown(text, keeps_details), text)
    mail = read_mail(text, _words_of)
    message = ""
    for part in mail.parts:
        if words := _bare(part.strip(), keeps_details):
            message = f"{message}\n{words}" if message else words
    if not has_words(message):
        # A mere "Thanks" is the message where there is no other.
        message = _or_else("\n".join(part.strip() for part in mail.parts), text)
    if keeps_details and mail.quoted and message != text:
        quoted = re.sub(r"(?m)^[> ]+", "", "\n".join(map(str.strip, mail.quoted)))
        if mail.may_be_forward or needs_quote(message, quoted):
            message = f"{message}\n{quoted}"
    return _put_back(blocks, message) if blocks else message


def has_words(text: str) -> bool:
    return _WORDS.search(text) is not None


def _set_aside(blocks: list[str], code: str) -> str:
    """Gives a mark to stand for the code, so that no rule sees it."""
    blocks.append(code)
    return f"{_SET_ASIDE}{len(blocks) - 1}{_SET_ASIDE}"


def _put_back(blocks: list[str], text: str) -> str:
    mark = rf"{_SET_ASIDE}(\d+){_SET_ASIDE}"
    return re.sub(mark, lambda found: _put_back(blocks, blocks[int(found[1])]), text)


def _words_of(note: str) -> str:
    return _bare(note.strip(), False)


@lru_cache(1)  # A note is read to judge what follows it, and then again for the result.
def _bare(part: str, keeps_details: bool) -> str:
    """One writer's words, without what opens and closes them."""
    part = strip_subject_marks(part, keeps_ticket=keeps_details)
    part = strip_greetings(strip_notices(part), keeps_addressee=keeps_details)
    return strip_signatures(part, keeps_cards=keeps_details).strip()


def _or_else(after: str, before: str) -> str:
    return after.strip() if after is before or has_words(after) else before
