"""Encoders, heads and saved models. Everything here takes strings and arrays, never records."""
