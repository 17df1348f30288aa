"""The pages for signing in, and for managing accounts, clusters and who may do what."""
