"""The frame that every page about one revision or change shares.

`scope` says which configuration a page shows, `forms` and `saving` turn a POST into a step of a draft, and the other
modules build the parts that several pages show: the queue tree, the table of values and the problems.
"""
