"""Holds what the warnings share: their input and output types, a trial job, and the merging of their results."""
