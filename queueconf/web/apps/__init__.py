"""Holds the models, the actions that write to them, and the background tasks, in one package for each subject.

Every database write is an action: a function that takes the acting user, checks permission, locks, makes the change and
adds to the audit log, all in one transaction. Pages, the API and commands call the same actions. An argument named
`seen` identifies what the user had on screen, so that an action can refuse to work on something newer.
"""
