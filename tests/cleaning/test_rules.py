import pytest

from likewise.cleaning.cleaner import Cleaner, clean
from likewise.text.columns import as_column

MESSAGE = "My card was declined at the shop."
FORMS = [
    "<p>{}</p>",
    '<div dir="ltr">{}<br clear="all"><div class="gmail_signature">Ana | Fernhill</div></div>',
    "<html><head><title>Mail</title><style>p{{color:red}}</style></head><body>{}</body></html>",
    "<!DOCTYPE html>\n<html><body><!-- top -->\n<table><tr><td>{}</td></tr></table></body></html>",
    '<p class="MsoNormal">{}<o:p></o:p></p><p class="MsoNormal"><o:p>&nbsp;</o:p></p>',
    '<div>{}</div><div class="gmail_quote"><blockquote>How can we help?</blockquote></div>',
    '{}<div><br><blockquote type="cite">How can we help?</blockquote></div>',
    "<div>{}</div><hr><div><b>From:</b> Bank<br><b>Sent:</b> Monday<br><b>To:</b> Ana<br>Hm</div>",
    "Hello,<br>{}<br><br>Thanks,<br>Ana",
    "&lt;p&gt;{}&lt;/p&gt;",
    "**{}**",
    "## {}",
    "[{}](https://example.com/a)",
    "Re: Fwd: {}",
    "[EXTERNAL] RE: [Ticket #4821] {}",
    "@FernBank {}",
    "RT @ana_m: {} @FernBankHelp",
    "Hi, {}",
    "Hi Sam, {} Thanks, Ana",
    "hi there {}",
    "Hey team! {} Cheers!",
    "Dear Sir or Madam,\n\n{}\n\nYours faithfully,\nDr. Ana de Souza",
    "Dear Fernhill Customer Support,\r\n\r\nI hope you are well. {}\r\n\r\nBest,\r\nAna",
    "Good morning,\n{}\nThank you.\nKind regards\nAna Moreau\nhead of sales\n555 0100",
    "{} Kind regards, Ana Moreau, Head of Sales, Fernhill Ltd. | +44 20 7946 0000 | a@example.com",
    "{} Best wishes, Ana Moreau, Fernhill. This email is confidential. Delete it.",
    "{} Thanks in advance!",
    "{} Best regards, Ana Moreau, customer since 2019",
    "{}\n\nRegards,\nThe Fernhill Team",
    "{}\n\nAna Moreau\nFernhill\n555-010-0199",
    "{}\n\nBank wrote:\n> hello",
    "<table border><tr><td nowrap><mail-body>{}</mail-body></td></tr></table>",
    "{} - Ana",
    "{}\n\n— Ana Moreau, Fernhill",
    "Thanks for getting back to me. {}",
    "From: ana@example.com\nTo: Bank\n\nHello,\n{}",
    "{}\n\nRegards,\nAna\n\nFernhill is registered in Wales. Please do not print.",
    "{}\n\nthanks\nana",
    "{}\n-- \nAna Moreau\nFernhill, 12 Mill Lane\nwww.example.com",
    "{}\n\nAna Moreau\nSenior Account Manager\nFernhill\nT: 555 0100",
    "{} Sent from my Samsung Galaxy smartphone.",
    "{}\n\nGet Outlook for iOS<https://example.com>",
    "{}\n\nCONFIDENTIALITY NOTICE: This e-mail and any attachments are confidential.",
    "{}\n\nOn Mon, Jan 5, 2026 at 10:02\u202fAM Bank <\nhelp@example.com> wrote:\n\n> Hi\n>\n> Bye",
    "{}\n\nSent from my iPhone\n\n> On 5 Jan 2026, at 10:02, Bank <h@example.com> wrote:\n> \n> Hm",
    "{} On Tue, 6 Jan 2026 at 09:15, Bank <h@example.com> wrote: > How can we help?",
    "{}\n\nOn Monday, 5 January 2026, Bank wrote:\nHow can we help?",
    "On 05/01/2026 10:02, Bank wrote:\n> How can we help?\n\n{}",
    "{}\n\n> How can we help?\n> the bank",
    "{}\n\n-----Original Message-----\nFrom: Bank\nHow can we help?",
    "{}\n\n________________\nFrom: Bank\nSent: Monday\nTo: Ana\nSubject: Help\n\nHow can we help?",
    "{} From: Bank Sent: Monday To: Ana Subject: Help How can we help?",
    "{}\n\n##- Please type your reply above this line -##\nYour request (12) was updated.",
    "##- Please type your reply above this line -##\n{}",
    "---------- Forwarded message ---------\nFrom: Ana\nDate: Monday\nSubject: Card\n\n{}",
    "CAUTION: This email originated from outside the company. Do not click links.\n\nHi,\n{}",
]
CONTENT = [
    "What does the <table> tag do?",
    "<br> or <p> for a new line?",
    "Why is <br> ignored here?",
    "How do I center <div>text</div> with CSS?",
    "Convert List<String> to Set<T>",
    "x < y and y > z",
    "if a <b and c> d then stop",
    "<property><name>fs.default</name></property>",
    "What does &nbsp; mean?",
    "AT&T sent me to example.com/?a=1&copy=2",
    "Thanks to the update my app crashes",
    "It worked before. Thanks to Apple it does not.",
    "I paid twice. Thanks, Amazon charged me again",
    "How do I say thanks",
    "Is it rude to end with kind regards?",
    "Where is the shop? Best Buy",
    "Hello Kitty backpack",
    "Hello Kitty Backpack, Pink, 16 inch",
    "Hello, World! in Rust",
    "Hi-Fi speakers, black",
    "Good Morning America is not streaming",
    "Morning Star, is it a planet?",
    "Dear Evan Hansen tickets",
    "Write to ana@example.com",
    "@property is not inherited",
    "@Override annotation fails",
    "@staticmethod\ndef area(): pass",
    "@media queries ignored",
    "When should I use @classmethod",
    "What are *args and **kwargs in __init__?",
    "2*3*4 and 2**3**4",
    "# of seats left",
    "rm *.log *.tmp",
    "On Monday the bank wrote: your account is closed",
    "I get this:\n> Permission denied",
    "Run it\n>>> print(1)",
    "The photo was sent from my iPhone",
    "This email is not arriving. This message is shown twice.",
    "Flight From: Paris To: Rome",
    "Please send the parcel to Ana Moreau",
    "Please add this user:\nAna Moreau\nAccount Manager",
    "Re-enter the code",
    "<select> does not fire inside <form>",
    "Why do <p> and </p> show up?",
    "Hello Kitty: Island Adventure crashes on start.",
    "Hello Kitty, pink, 16 in.",
    "Good Morning, Vietnam",
    "@login_required not working",
    "Refund please. Thanks, Order 12345",
    "Here is the new address.\n\nAna Moreau\n555 010 0199",
    "How do I escape &amp; in a link?",
    "Change the booking\nFrom: Paris\nTo: Rome\nDate: 5 May",
    "Is the driver installed? -- Windows",
    "I need these.\n- Milk\n- Eggs",
    "I got a letter. This message is confidential, so can I forward it?",
    "  two\r\nlines ",
]


@pytest.mark.parametrize("form", FORMS)
def test_only_the_message_is_left(form):
    assert clean([form.format(MESSAGE)]) == [MESSAGE]


@pytest.mark.parametrize("text", CONTENT)
def test_content_stays(text):
    assert clean([text]) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fish &amp; chips aren&#39;t&nbsp;here", "Fish & chips aren't here"),
        ("It can&amp;#39;t", "It can't"),
        ("The printer is <b>jam</b>med", "The printer is jammed"),
        ("Re: Card\nHi Sam,\nIt broke.", "Card\nIt broke."),
        ("<p>one</p><p>two</p>", "one\ntwo"),
        ("<p>Use &lt;table&gt; if x < y</p>", "Use <table> if x < y"),
        ("<p>Mail <ana@example.com> a List<String></p>", "Mail <ana@example.com> a List<String>"),
        ("Is <b>this</b> a <table>?", "Is this a <table>?"),
        ("Call `f(*a*)` *now*", "Call f(*a*) now"),
        ("It broke.\nThanks,\nAna\nP.S. So did the fax.", "It broke.\nP.S. So did the fax."),
    ],
)
def test_content_inside_clutter_stays(text, expected):
    assert clean([text]) == [expected]


@pytest.mark.parametrize(
    "text", ["", " ", "Hello!", "Thanks, Ana", "<p></p>", "@ana", "Re:", "> Hi"]
)
def test_a_text_that_would_become_empty_is_left(text):
    assert clean([text]) == [text]


def test_a_long_column_is_cleaned_as_its_texts_are_one_by_one():
    """Only in a long one does Arrow choose the texts that the rules see."""
    texts = [form.format(MESSAGE) for form in FORMS] + CONTENT
    assert Cleaner()(as_column(texts)).to_pylist() == [clean([text])[0] for text in texts]
