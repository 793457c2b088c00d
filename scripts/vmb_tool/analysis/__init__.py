"""From outcomes to answers."""
