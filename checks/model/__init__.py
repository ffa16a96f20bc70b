"""The records that every stage shares. They hold data, and do no input or output."""
