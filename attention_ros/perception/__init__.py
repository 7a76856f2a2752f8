"""From pictures to people and objects."""
