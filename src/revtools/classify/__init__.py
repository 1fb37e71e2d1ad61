"""Labelling purposes, judging quality, and learning both from gold."""
