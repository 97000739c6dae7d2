"""Calendars as files: parsing them, importing their rows, and exporting."""
