"""Pure functions on text: counting, cutting, ranking and wording. They know no record."""
