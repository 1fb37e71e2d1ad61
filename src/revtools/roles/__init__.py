"""Editor roles: the vocabulary, the topics, their names and their validation."""
