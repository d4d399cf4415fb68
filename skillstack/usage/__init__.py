"""Statistics about skills and hints, taken from transcripts. The file formats are handled in `hosts`."""
