"""The SQLite store. All of the SQL in the product is in this package, one module to a subject."""
