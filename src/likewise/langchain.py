"""likewise's vectors for LangChain. It needs langchain-core."""

from likewise.errors import require
from likewise.scoring.loading import ModelChoice, as_model

_Base = require("langchain_core.embeddings", "langchain").Embeddings


class Embeddings(_Base):  # type: ignore[misc,valid-type]
    """Gives any vector store of LangChain's unit vectors; zeros for a blank text."""

    def __init__(self, model: ModelChoice = None) -> None:
        self.model = as_model(model)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        vectors: list[list[float]] = self.model.embed(texts).tolist()
        return vectors

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]
