"""Sentences, and which sentence of one draft became which of the next."""
