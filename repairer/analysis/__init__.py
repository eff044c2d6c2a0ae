"""What can be known of a program by reading it. Nothing here runs student code."""
