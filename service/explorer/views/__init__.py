"""A view for each kind of page. Start at `catalogue`, which finds the view for an address."""
