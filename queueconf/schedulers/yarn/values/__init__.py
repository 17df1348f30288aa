"""What Hadoop makes of the text of one value."""
