"""What the user asks for, each as one function that every front end calls."""
