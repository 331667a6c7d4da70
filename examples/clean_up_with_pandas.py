"""Drop the repeated tickets from a DataFrame, and list the near misses. Needs pandas."""

from pathlib import Path

import pandas as pd

import likewise

tickets = pd.read_csv(Path(__file__).with_name("tickets.csv"), dtype=str, keep_default_na=False)
found = likewise.dedupe(tickets["text"])

kept = tickets[found.kept]
print(f"Kept {len(kept)} of {len(tickets)} tickets:")
print(kept.to_string(index=False))

print("\nClose, but not merged:")
for row in found.to_pandas().query("review_with >= 0").itertuples():
    texts = tickets["text"].iloc[[row.review_with, row.Index]]
    print(" / ".join(texts), f"({row.conflicts or 'wording'})")
