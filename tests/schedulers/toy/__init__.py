"""A made-up scheduler that is unlike YARN wherever the protocols let it be, built on schedulers.base."""
