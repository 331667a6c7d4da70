"""Skip-gram word vectors from a corpus, through gensim."""
