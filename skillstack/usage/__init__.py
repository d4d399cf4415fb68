"""What the transcripts say about skills and hints. No file format is known here."""
