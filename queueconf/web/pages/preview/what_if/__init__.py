"""The simulation of a scheduler that has one question to rehearse, and no jobs."""
