"""The live view: all that its slider can show."""
