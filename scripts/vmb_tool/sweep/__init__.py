"""`vmb sweep`: measurements over programs, ranks, memory and options."""
