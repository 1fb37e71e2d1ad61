"""Text made of whatever troubles a sentence splitter, for property tests."""

from hypothesis import strategies as st

AWKWARD = [
    *[".", "!", "?", "…", "。", '"', "'", "(", ")", "[1]", "-", "a", "B", "Word", "Mr.", "3", "Â", "â€™", "Ã", "é"],
    *" \t\n\r\x00\x1c\x85\xa0\u200b\u2028\ufeff",
]
awkward_text = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=8), max_size=60).map("".join)
