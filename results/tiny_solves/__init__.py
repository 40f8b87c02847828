"""What a whole small search costs a C program."""
