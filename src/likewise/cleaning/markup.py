"""HTML, its entities and Markdown. A tag that a text speaks of is content, and stays."""

import html.entities
import re
from collections.abc import Callable
from functools import partial

import pyarrow.compute as pc

from likewise.cleaning.rendering import BLOCKS, render
from likewise.cleaning.rule import Rule
from likewise.text.columns import Column

_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u"
_OTHERS = (
    "base|button|col|colgroup|form|head|iframe|img|input|label|link|meta|noscript|option|path|"
    "o:p|picture|script|select|source|strike|style|svg|tbody|tfoot|thead|title|wbr|xml"
)
_NAME = f"(?i:{BLOCKS}|{_INLINE}|{_OTHERS})"
# With no value among its attributes, "a <b and c> d" is no tag.
_REST = r"(?:\s[^<>=]*=[^<>]*|\s*/?)>"
_TAG = rf"</?{_NAME}{_REST}"
_PREAMBLE = r"<!--|<!\[|<(?i:!doctype|\?xml)"
_PAGE = Rule(
    rf"""(?i:<!doctype\ html|<html\b[^<>]*>\s*<)
    | (?:{_PREAMBLE}|<(?i:{BLOCKS}|{_INLINE}|head|meta|style|img)(?:\s[^<>]*)?>)
      (?:(?s:.*)(?:</{_NAME}>|<(?i:br|hr|img){_REST})$|[^ ](?s:.*)</(?i:{BLOCKS})>)"""
)
_TAG_OF_PAGE = Rule(rf"<(?=/?(?:{_NAME}|[a-z]+(?:[:-][A-Za-z]+)+)(?:\s[^<>]*|/)?>)")
_NO_PART_OF_PAGE = Rule(
    r"<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->|<(?i:!doctype|\?xml|!\[(?:end)?if)[^<>]*>"
)
_ESCAPED_PAGE = Rule(rf"&lt;{_NAME}(?:\s|&gt;)(?s:.*)&gt;$")
_BREAKS_LINES = Rule(r"(?i)<(?:br\b|/p>|/div>)")
_LINE_BREAK = Rule(r"(?is)(<pre\b.*?(?:</pre>|\Z))|\n\s*")

_ANY_TAG = Rule(rf"<(/?)({_NAME}){_REST}")
_CODE = Rule(r"```|\{code|\{noformat|`<")
_SPEAKS_OF_TAGS = Rule(
    r"""> \s (?i:tags?|elements?)\b | \b(?i:html|xhtml|css|xml|jsx|jquery|regex|javadoc)\b(?![^<]*>)
        (?<![./]html)"""
)
_ENTITY = r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
_ENTITIES = Rule(_ENTITY.replace("#", r"\#"))
_SPEAKS_OF_ENTITIES = Rule(r"(?i:entit[yi]|escap|(?:en|de)cod|html|xml|;\ means?\b|\s&\s)")
_SHORT = 300  # Characters. In a longer text, a word says little about a distant entity.
_MARK = "\ufdd0"  # Unicode keeps this character for a program's own use.

_MARKDOWN = Rule(
    r"""(?m)
      (?<![\w`]) ` (?P<code>[^`\n]{1,200}) ` (?![\w`])
    | (?<![\w\])]) !?\[ (?P<label>[^\[\]\n]{0,200}) \]
      \( (?P<address>(?:https?:|mailto:|[/\#]) [^()\n]{0,2000}) \)
    | (?<![^\s("]) (?P<stars>\*{1,3}) (?P<starred>[^\W_][^*\n]{0,400}) (?<![\s(,./]) \.?
      (?P=stars) (?![^\s.,;:!?)"])
    | (?<!\S) (?P<bars>__?) (?P<barred>[^\W_]+\ [^_\n]{1,400}) (?<!\s) (?P=bars) (?![^\s.,;:!?])
    | ^\#{1,6}\ (?=[A-Z])
    """
)
_BARS = Rule(r"_[^\W_]+\ ")
# RE2, for Arrow: without one of these, a text has no markup.
MARKUP_HINT = rf"{_TAG}|{_ENTITY}|(?m)\*\S|`|\]\(|^#{{1,6}} |(?:^|\s)__?[A-Za-z]+ |~~~"


def without_tags(texts: Column) -> Column:
    """Takes out HTML's tags and not one word, for a job that must read everything.

    In a text that closes none, a tag is likelier what the text is about. `strip_html` would not
    do here: it drops what a page hides, and reads one text at a time.
    """
    is_marked_up = pc.match_substring_regex(texts, rf"</(?:{BLOCKS}|{_INLINE})>")
    if not is_marked_up.true_count:
        return texts
    marked = texts.filter(is_marked_up)
    bare = pc.replace_substring_regex(marked, rf"</?(?:{BLOCKS}|{_INLINE}){_REST}", " ")
    has_words = pc.match_substring_regex(bare, r"[\pL\pN]")
    return pc.replace_with_mask(texts, is_marked_up, pc.if_else(has_words, bare, marked))


def strip_html(text: str, keeps_details: bool, set_aside: Callable[[str], str]) -> str:
    """Marks the tags that are markup, and lets the parser see only those."""
    if _ESCAPED_PAGE.pattern.match(text):
        text = html.unescape(text)
    if text.startswith("<") and _PAGE.pattern.match(text):
        page = _NO_PART_OF_PAGE.pattern.sub("", text)
        marked = _TAG_OF_PAGE.pattern.sub(_MARK + "<", page)
    elif (marked := _mark_tags(text)) == text:
        return _ENTITIES.pattern.sub(_decode, text)
    page = marked.replace("<", "&lt;").replace(_MARK + "&lt;", "<")
    # A page's own line breaks are mere spaces, but plain text with a tag or two needs its lines.
    if "\n" in page and _BREAKS_LINES.pattern.search(page) and "\n>" not in page:
        page = _LINE_BREAK.pattern.sub(lambda found: found[1] or " ", page)
    return render(page, keeps_details, set_aside)


def _mark_tags(text: str) -> str:
    """In running text, a tag is markup if it is closed, or if it breaks a line."""
    tags = list(_ANY_TAG.pattern.finditer(text))
    if not tags or _CODE.pattern.search(text) or _SPEAKS_OF_TAGS.pattern.search(text):
        return text
    names = [{tag[2].lower() for tag in tags if tag[1] == slash} for slash in ("", "/")]
    closed = names[0] & names[1] & {tag[2].lower() for tag in tags if not _is_a_word(tag)}
    return _ANY_TAG.pattern.sub(partial(_mark_tag, closed), text)


def _is_a_word(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span()
    return not text[max(start - 1, 0) : start].strip(" ") and text[end : end + 1] in " ?,.'\""


def _mark_tag(closed: set[str], tag: re.Match[str]) -> str:
    text, name = tag.string, tag[2].lower()
    before, after = text[max(tag.start() - 2, 0) : tag.start()], text[tag.end() : tag.end() + 2]
    if name in closed:
        is_markup = re.fullmatch(f"{BLOCKS}|{_INLINE}|style|t(?:body|head)|o:p", name) is not None
    elif name in ("br", "hr", "p", "li", "img", "div"):
        is_in_sentence = before[:1].isalpha() and not after[1:].isupper()
        is_markup = not _is_a_word(tag) or (name == "br" and bool(before) and not is_in_sentence)
    else:
        is_markup = False
    return _MARK + tag[0] if is_markup else tag[0]


def _decode(entity: re.Match[str]) -> str:
    name, text = entity[1], entity.string
    if len(text) < _SHORT and _is_a_word(entity) and _SPEAKS_OF_ENTITIES.pattern.search(text):
        return entity[0]
    is_known = name[0] == "#" or f"{name};" in html.entities.html5
    return html.unescape(f"&{name};").replace("\xa0", " ") if is_known else entity[0]


def strip_markdown(text: str, keeps_details: bool) -> str:
    """The text without Markdown's decoration."""
    has_bars = "_" in text and _BARS.pattern.search(text)
    if not ("*" in text or "`" in text or "](" in text or "# " in text or has_bars):
        return text

    def undecorated(found: re.Match[str]) -> str:
        if found["starred"]:
            return found[0].strip("*")
        words = found["code"] or strip_markdown(found["label"] or found["barred"] or "", False)
        return f"{words} {found['address']}" if keeps_details and found["address"] else words

    return _MARKDOWN.pattern.sub(undecorated, text)
