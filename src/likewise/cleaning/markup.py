"""HTML, its entities and Markdown. A tag that a text speaks of is content, and stays."""

import html.entities
import re
from functools import partial
from typing import Any

import pyarrow.compute as pc

from likewise.cleaning.rule import Rule
from likewise.cleaning.steps import each, where
from likewise.text.columns import Column

_BLOCKS = (
    "address|article|aside|blockquote|body|br|caption|center|dd|details|div|dl|dt|figcaption|"
    "figure|footer|h[1-6]|header|hr|html|li|main|nav|ol|p|pre|section|summary|table|td|th|tr|ul"
)
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u"
_OTHERS = (
    "base|button|col|colgroup|form|head|iframe|img|input|label|link|meta|noscript|option|path|"
    "o:p|picture|script|select|source|strike|style|svg|tbody|tfoot|thead|title|wbr|xml"
)
_NAME = f"(?i:{_BLOCKS}|{_INLINE}|{_OTHERS})"
# With no value among its attributes, "a <b and c> d" is no tag.
_REST = r"(?:\s[^<>=]*=[^<>]*|\s*/?)>"
_TAG = rf"</?{_NAME}{_REST}"
_PREAMBLE = r"<!--|<!\[|<(?i:!doctype|\?xml)"
_PAGE = (
    rf"^(?:(?i:<!doctype html|<html\b[^<>]*>\s*<)"
    rf"|(?:{_PREAMBLE}|<(?i:{_BLOCKS}|{_INLINE}|head|meta|style|img)(?:\s[^<>]*)?>)"
    rf"(?:(?s:.*)(?:</{_NAME}>|<(?i:br|hr|img){_REST})$|[^ ](?s:.*)</(?i:{_BLOCKS})>))"
)
_TAG_OF_PAGE = rf"</?(?:{_NAME}|[a-z]+(?:[:-][A-Za-z]+)+)(?:\s[^<>]*|/)?>|{_PREAMBLE}"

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

# How mail programs and helpdesks mark quotes and signatures.
_MAIL_CLASSES = (
    "gmail_quote|gmail_attr|gmail_signature|moz-signature|moz-cite-prefix|yahoo_quoted|"
    "protonmail_quote|protonmail_signature_block|AppleMailSignature|ms-outlook-mobile-signature|"
    "[Ss]ignature|zd-signature|email-signature"
)
_UNSEEN_HINT = rf"(?i:<(?:head|style|script|xml|blockquote)\b|display: ?none)|{_MAIL_CLASSES}"
_MAIL_CLASS = Rule(rf"(?:^|\s)(?:x_)?(?:{_MAIL_CLASSES})(?:\s|$)")
_FORWARDED = Rule(r"(?i:forwarded\ message)")

_MARKDOWN_HINT = r"(?m)\*\S|`|\]\(|^#{1,6} |(?:^|\s)__?[A-Za-z]+ |~~~"
_MARKDOWN = Rule(
    r"""(?m)
      ^(?:```|~~~)[\w+-]*\n (?P<block>(?:[^`~]++|[`~](?![`~]{2}))++) (?<=\n)(?:```|~~~)$
    | (?<![\w`]) ` (?P<code>[^`\n]{1,200}) ` (?![\w`])
    | (?<![\w\])]) !?\[ (?P<label>[^\[\]\n]{0,200}) \]
      \( (?:https?:|mailto:|[/\#]) [^()\n]{0,2000} \)
    | (?<![^\s("]) (?P<stars>\*{1,3}) (?P<starred>[^\W_][^*\n]{0,400}) (?<![\s(,./]) \.?
      (?P=stars) (?![^\s.,;:!?)"])
    | (?<!\S) (?P<bars>__?) (?P<barred>[^\W_]+\ [^_\n]{1,400}) (?<!\s) (?P=bars) (?![^\s.,;:!?])
    | ^\#{1,6}\ (?=[A-Z])
    """
)


def strip_markup(texts: Column) -> Column:
    texts = where(texts, rf"^&lt;{_NAME}(?:\s|&gt;)(?s:.*)&gt;$", each(html.unescape))
    texts = where(texts, f"{_TAG}|{_ENTITY}", _strip_html)
    return where(texts, _MARKDOWN_HINT, each(_strip_markdown))


def _strip_html(texts: Column) -> Column:
    """Marks the tags that are markup, and lets the parser see only those."""
    is_page = pc.match_substring_regex(texts, _PAGE)
    pages = pc.replace_substring_regex(texts.filter(is_page), _TAG_OF_PAGE, _MARK + r"\0")
    others = each(_mark_tags)(texts.filter(pc.invert(is_page)))
    marked = pc.replace_with_mask(texts, is_page, pages)
    marked = pc.replace_with_mask(marked, pc.invert(is_page), others)
    plain = where(marked, _MARK + "<", _render)
    return pc.if_else(pc.match_substring(plain, _MARK + "<"), texts, plain)


def _mark_tags(text: str) -> str:
    """In running text, a tag is markup if it is closed, or if it breaks a line."""
    marked = text
    if "<" in text and not (_CODE.pattern.search(text) or _SPEAKS_OF_TAGS.pattern.search(text)):
        tags = list(_ANY_TAG.pattern.finditer(text))
        names = [{tag[2].lower() for tag in tags if tag[1] == slash} for slash in ("", "/")]
        closed = names[0] & names[1] & {tag[2].lower() for tag in tags if not _is_a_word(tag)}
        marked = _ANY_TAG.pattern.sub(partial(_mark_tag, closed), text)
    return marked if marked != text else _ENTITIES.pattern.sub(_decode, text)


def _is_a_word(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span()
    return not text[max(start - 1, 0) : start].strip(" ") and text[end : end + 1] in " ?,.'\""


def _mark_tag(closed: set[str], tag: re.Match[str]) -> str:
    text, name = tag.string, tag[2].lower()
    before, after = text[max(tag.start() - 2, 0) : tag.start()], text[tag.end() : tag.end() + 2]
    if name in closed:
        is_markup = re.fullmatch(f"{_BLOCKS}|{_INLINE}|style|t(?:body|head)|o:p", name) is not None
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


def _render(marked: Column) -> Column:
    from lxml import etree

    # A page's own line breaks are mere spaces, but plain text with a tag or two needs its lines.
    marked = where(
        marked,
        rf"(?i)\n(?s:.*){_MARK}<(?:br\b|/p>|/div>)",
        lambda some: pc.replace_substring_regex(some, r"\n(?:\n|[ \t]+)*", " "),
    )
    for old, new in (("<", "&lt;"), (_MARK + "&lt;", "<")):
        marked = pc.replace_substring(marked, old, new)
    marked = pc.replace_substring_regex(
        marked, rf"<(?i:{_BLOCKS})[\s/>]|</(?i:{_BLOCKS})>", "\n\\0"
    )
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    has_unseen = iter(pc.match_substring_regex(marked, _UNSEEN_HINT).to_pylist())

    def text_of(page: str) -> str:
        root, is_pruned = etree.fromstring(page.encode(), parser), next(has_unseen)
        if root is None:
            return ""
        if is_pruned:
            etree.strip_elements(root, "head", "style", "script", "xml", with_tail=False)
        whole: str = etree.tostring(root, method="text", encoding="unicode")
        if is_pruned and not _FORWARDED.pattern.search(whole):
            for element in [element for element in root.iter("*") if _is_aside(element)]:
                element.clear(keep_tail=True)
            return str(etree.tostring(root, method="text", encoding="unicode")).strip() or whole
        return whole

    texts = pc.replace_substring(each(text_of)(marked), "\xa0", " ")
    texts = pc.replace_substring_regex(texts, r"[ \t]+\n\s*|\n\s+", "\n")
    return pc.replace_substring_regex(texts, r"[ \t]{2,}", " ")


def _is_aside(element: Any) -> bool:
    attributes = element.attrib
    if not attributes:
        return False
    return (
        attributes.get("type") == "cite"
        or "display:none" in attributes.get("style", "").replace(" ", "")
        or bool(_MAIL_CLASS.pattern.search(f"{attributes.get('class')} {attributes.get('id')}"))
    )


def _strip_markdown(text: str) -> str:
    return _MARKDOWN.pattern.sub(_undecorated, text)


def _undecorated(found: re.Match[str]) -> str:
    if found["block"]:
        return found["block"].removesuffix("\n")
    if found["starred"]:
        return found[0].strip("*")
    return found["code"] or _strip_markdown(found["label"] or found["barred"] or "")
