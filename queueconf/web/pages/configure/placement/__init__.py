"""The Placement page shows the rules that choose a job's queue as sentences, and edits them."""
