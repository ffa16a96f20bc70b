"""The two ways in: the GitHub App and the command line."""
