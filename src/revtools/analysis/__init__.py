"""Counts, evaluation and tests of significance."""
