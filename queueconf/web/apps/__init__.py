"""The models, and the actions that write to them. Pages, the API and commands all call these actions."""
