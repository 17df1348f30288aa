"""Warns of what the ResourceManager accepts silently, and an admin would regret.

Each module finds one family of warnings, all_warnings.py lists and runs them, and common/ has what they share.
"""
