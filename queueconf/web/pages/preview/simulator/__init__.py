"""The simulator submits jobs one by one to a revision or a draft, and saves a sequence as a scenario that must hold."""
