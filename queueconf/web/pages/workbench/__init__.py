"""The pages that show and edit one revision or draft."""
