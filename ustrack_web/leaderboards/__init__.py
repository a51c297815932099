"""Rankings and plots made from stored scores."""
