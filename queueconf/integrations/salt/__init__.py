"""Imports a Salt pillar tree as layers of variables.
Each file is read twice: into a layer, which keeps the text and expressions as written, and into the typed values that
Salt would give. The two results are compared, and each difference becomes a warning. Start at importing.py.
"""
