"""Program text: tolerant tokens, distance, edits and chunks. Nothing here runs it."""
