"""Commands over files. Only those that need the database load Django."""
