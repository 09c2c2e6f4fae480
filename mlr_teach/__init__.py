"""A course on multiple linear regression. Start with `load` and `lm`."""
