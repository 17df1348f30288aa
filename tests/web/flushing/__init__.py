"""An app that only the tests install, so that the database can be emptied between them."""
