"""Three pages look up where a user may submit, how many applications a queue can run, and what more users would get."""
