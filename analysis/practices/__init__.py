"""What a policy says that its operator does."""
