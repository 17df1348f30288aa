"""Finds what the master refuses, and what it accepts although it is probably a mistake."""
