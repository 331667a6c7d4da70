"""What clean gives back of the FAQ task's accuracy, and its time beside dedupe's.

Each query is put inside a greeting and a signature, above a quoted reply, or in HTML, with names,
firms, dates and forms drawn at random. A quoted reply holds a query of another row. For the times,
everyday sentences are dressed in the same three ways; dedupe runs with and without cleaning.
"""

import argparse
import html
import random
from functools import partial

import likewise
from benchmarks import data
from benchmarks.timing import machine, medians, print_table
from likewise.cleaning.cleaner import clean
from likewise.native.threads import thread_count

FIRST_NAMES = "Ana Tomás Priya Wei Olu Marta Kenji Noor Liam Zoë Mary-Jane".split()
LAST_NAMES = "Moreau Okafor Lindqvist O'Neill Tanaka Haddad Kowalski McAdam Ruiz".split()
JOBS = ["Head of Sales", "Office Manager", "Nurse", "Senior Data Analyst", "Owner", "IT Support"]
FIRMS = ["Fernhill Ltd", "Moss & Daughters", "Brightwell Inc.", "University of Eastmere"]
GREETINGS = [
    "Hi,",
    "Hello team,",
    "Dear Support,",
    "Hi {agent},",
    "Good morning,",
    "Hey there!",
    "",
]
SIGN_OFFS = ["Thanks,", "Kind regards,", "Best,", "Cheers,", "Many thanks,", "Sincerely,"]
SIGNATURES = [
    "{first}",
    "{name}\n{job}\n{firm}",
    "{name} | {job} | {firm}\nTel: {phone}\n{address}",
    "{name}\n{job}, {firm}\n\nThis email and any attachments are confidential. If it is not meant "
    "for you, please delete it.",
    "{first}\n\nSent from my iPhone",
]
REPLIES = [
    "On Mon, Jan {day}, 2026 at {time} AM {agent} <{address}> wrote:\n\n> {other}\n>\n> {agent}",
    "Sent from my iPad\n\n> On {day} Jan 2026, at {time}, {agent} <{address}> wrote:\n>\n> {other}",
    "________________________________\nFrom: {agent} <{address}>\nSent: {day} January 2026 {time}\n"
    "To: {name}\nSubject: RE: Your account\n\n{other}",
    "-----Original Message-----\nFrom: {address}\nSubject: Your account\n\n{other}",
    "##- Please type your reply above this line -##\n\n{agent}, Jan {day}, {time}\n{other}",
]
PAGES = [
    '<div class="msg"><p style="margin:0;font-family:Arial">{text}</p></div>',
    '<div dir="ltr">{text}<br clear="all"><div class="gmail_signature">{name}</div></div>',
    "<html><head><style>p {{margin: 0}}</style></head><body><p class=MsoNormal>{text}<o:p></o:p>"
    "</p></body></html>",
    "<table><tr><td><span>{text}</span>&nbsp;</td></tr></table>",
    "<p>Hi {agent},</p><p>{text}</p><p>Thanks,<br><b>{name}</b><br>{firm}</p>",
]


def dress(kind: str, texts: list[str], seed: int = 0) -> list[str]:
    draw, dressed = random.Random(seed), []
    for text in texts:
        first, last = draw.choice(FIRST_NAMES), draw.choice(LAST_NAMES)
        facts = {
            "first": first,
            "name": f"{first} {last}",
            "agent": draw.choice(FIRST_NAMES),
            "job": draw.choice(JOBS),
            "firm": draw.choice(FIRMS),
            "phone": f"+44 20 7946 {draw.randrange(1000):04}",
            "address": f"user{draw.randrange(999)}@example.com",
            "day": draw.randint(1, 28),
            "time": f"{draw.randint(1, 11)}:{draw.randrange(60):02}",
            "other": draw.choice(texts),
            "text": html.escape(text) if kind == "HTML" else text,
        }
        letter = f"{draw.choice(GREETINGS)}\n\n{{text}}\n\n{draw.choice(SIGN_OFFS)}\n"
        letter += draw.choice(SIGNATURES)
        forms = {
            "Signatures": letter,
            "Signatures on one line": letter.replace(",\n", "\n")
            .replace("!\n\n", "! ")
            .replace("{text}\n\n", "{text} ")
            .replace("\n\n{text}", ", {text}")
            .replace("\n\n", ". ")
            .replace("\n", ", ")
            .lstrip(", "),
            "Replies": "{text}\n\n" + draw.choice(REPLIES),
            "HTML": draw.choice(PAGES),
        }
        dressed.append(forms[kind].format(**facts).strip())
    return dressed


KINDS = ["Signatures", "Signatures on one line", "Replies", "HTML"]


def accuracy() -> None:
    task = data.faq()

    def right(queries: list[str], candidates: list[str], cleans: bool | None = False) -> float:
        best = likewise.match(queries, candidates, min_score=0, clean=cleans).indices[:, 0]
        found = (task.candidate_intents[position] for position in best)
        return sum(map(str.__eq__, found, task.query_intents)) / len(queries)

    plain, rows = right(task.queries, task.candidates), []
    for kind in KINDS:
        queries = dress(kind, task.queries)
        cleaned = right(queries, task.candidates, cleans=None)
        rows.append([kind, right(queries, task.candidates), cleaned, f"{cleaned / plain:.1%}"])
    print_table(
        ["Queries in", "With `--no-clean`", "By default", "Share of the plain accuracy"],
        rows,
        f"The FAQ task, whose plain accuracy is {plain:.3f}:",
    )


def mixed(count: int) -> list[str]:
    texts = data.sentences("tatoeba_opus", count)
    rows = [row for at, kind in enumerate(KINDS) for row in dress(kind, texts[at :: len(KINDS)])]
    random.Random(0).shuffle(rows)
    return rows


def speed(count: int, runs: int) -> None:
    texts = mixed(count)
    work = {
        "`clean`": partial(clean, texts),
        "`dedupe --no-clean`": partial(likewise.dedupe, texts, clean=False),
        "`dedupe`, which cleans them": partial(likewise.dedupe, texts),
    }
    likewise.dedupe(texts[:20_000])  # Compiles the kernels.
    times = medians(work, runs, warm_up=False)
    print_table(
        ["Step", "Seconds", "Times as long as `clean`"],
        [[name, took, took / times["`clean`"]] for name, took in times.items()],
        f"{count:,} rows, a quarter of each kind, on {thread_count()} threads ({machine()}):",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    if options.only != "speed":
        accuracy()
    if options.only != "accuracy":
        speed(options.rows, options.runs)
