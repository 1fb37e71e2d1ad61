"""The parts of a draft that a revision is judged against."""
