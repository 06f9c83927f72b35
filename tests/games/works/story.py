"""Each scene has its own handlers."""
