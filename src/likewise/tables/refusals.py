"""Files that are no tables, and that would come to harm if their lines were taken for rows."""

import re

from likewise.errors import InputError

# How they begin, and what to do with them.
_BINARY = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or has a password. Save it as plain .xlsx",
    rb"\x80[\x02-\x05]": "a pickle, which could run code. Save the table as Parquet or CSV",
    rb'7z\xbc\xaf|\x04"M\x18': "compressed, and not with gzip, zstd, bzip2 or xz. Unpack it",
    rb"%PDF-|\x89PNG|\xff\xd8\xff|SQLite f": "in a format that is not read. Export a CSV",
}
# Two lines of a record, as each format prescribes them. One alone could be a text about it.
_RECORDS = {
    "RIS": r"TY {1,2}- \w+ *\n+[A-Z][A-Z\d] {1,2}-",
    "BibTeX": r"@\w+ *[{(][^\s,]*,\s*[\w-]+ *= *[{\"\w]",
    "PubMed (MEDLINE)": r"PMID- *\d+ *\n[A-Z]{2}[A-Z ]{2}- ",
    "EndNote": r"%[0A] .+\n%[A-Z\d] |<(\?xml.*>\s*<)?xml>\s*<records>",
    "Web of Science": r"PT [A-Z]\n[A-Z][A-Z\d] ",
    "RefWorks": r"RT [A-Z].*\n[A-Z][A-Z\d] .*\n[A-Z][A-Z\d] ",
    "vCard": r"(?i:BEGIN:VCARD) *\n[\w.;=-]+:",
    "iCalendar": r"(?i:BEGIN:VCALENDAR) *\n[\w.;=-]+:",
    "gettext (PO)": r'msgid +".*" *\n(".*" *\n)*(msgstr|msgid_plural)',
    "subtitles (SRT or WebVTT)": r"(\d+:)?\d\d:\d\d[,.]\d+ --> (\d+:)?\d\d:\d\d[,.]\d+.*\n.",
    "mbox": r"From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d.*\n[\w-]+: ",
    "XML": r"\A<\?xml [^>]*>\s*(<[^/\n]*(//[^>\n]*)*>[ \t]*\n|\Z)",
}
_SEARCHED = 20_000  # Characters. Comments and a publisher's notes may come before the first record.


def refuse_binary(name: str, start: bytes) -> None:
    """Refuse a file whose first bytes are those of a format that is not read."""
    for pattern, verdict in _BINARY.items():
        if re.match(pattern, start):
            raise InputError(f"{name} is {verdict}.")


def refuse_records(name: str, head: str) -> None:
    """Refuse a text file in which each record takes several lines."""
    start = re.sub(r"\r\n?", "\n", head[:_SEARCHED])
    for kind, pattern in _RECORDS.items():
        found = re.search(f"^(?:{pattern})", start, re.MULTILINE)
        if found and not _is_in_a_cell(start[: found.start()]):
            raise InputError(
                f"{name} is in the {kind} format, whose records take several lines each, and "
                "not a table. Export it as a table with one record in each row, such as CSV. To "
                "read its lines as texts all the same, pass --separator none."
            )


def _is_in_a_cell(before: str) -> bool:
    """A table may quote such records in its cells."""
    return before.count('"') % 2 == 1
