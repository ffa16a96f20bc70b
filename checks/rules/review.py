"""What the model review found."""
