"""emoji-data-python installs a package named `tests`, which would hide this folder without this."""
