"""The Variables page edits the layers of variables that expressions read, and imports them from a Salt pillar."""
