"""Route messages to a team, from four examples for each. Needs the sklearn extra."""

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from likewise.sklearn import Embedder

EXAMPLES = {
    "billing": ["I was charged twice", "Send me an invoice", "My card was declined", "Refund me"],
    "delivery": ["Where is my parcel?", "The courier is late", "Track my order", "A box is lost"],
    "account": ["I forgot my password", "I cannot sign in", "Change my email", "Delete my profile"],
}
texts = [text for team in EXAMPLES for text in EXAMPLES[team]]
teams = [team for team in EXAMPLES for _ in EXAMPLES[team]]
router = make_pipeline(Embedder(), LogisticRegression()).fit(texts, teams)

messages = ["The payment on my bill is wrong", "The package never arrived", "My login is locked"]
for message, team in zip(messages, router.predict(messages), strict=True):
    print(f"{team}: {message}")
