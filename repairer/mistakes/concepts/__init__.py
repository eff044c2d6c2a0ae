"""A module, or a package of them, for each concept of a course. Its name is the concept's."""
