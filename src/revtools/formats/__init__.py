"""Reading and writing JSONL, documents, tables and corpora."""
