"""The pictures: each module draws one kind."""
