"""The Django project: settings, and one small app for each subject."""
