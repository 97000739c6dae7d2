"""New times for several posts at once, shown as a preview first."""
