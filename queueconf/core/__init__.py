"""What every scheduler shares. Nothing here knows Django, or which scheduler it serves."""
