"""Drop the repeated tickets from a DataFrame, and list the near misses. Needs pandas."""

from pathlib import Path

import pandas as pd

import likewise

tickets = pd.read_csv(Path(__file__).with_name("tickets.csv"), dtype=str, keep_default_na=False)
found = likewise.dedupe(tickets, column="text")

kept = tickets[found.kept]
print(f"Kept {len(kept)} of {len(tickets)} tickets:")
print(kept.to_string(index=False))

print("\nClose, but not merged:")
for row in found.table().dropna(subset="review_with").itertuples():
    other = tickets["text"].iloc[row.review_with - 1]  # The table numbers rows from 1.
    print(f"{other} / {row.text} ({row.reason})")
