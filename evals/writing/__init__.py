"""Does Copydesk write better than one good plain prompt? See docs/writing-quality.md."""
