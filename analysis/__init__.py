"""What the models and the text say about policies. Each package answers one kind of question."""
