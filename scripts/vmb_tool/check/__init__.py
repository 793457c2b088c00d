"""`vmb check`: the validation matrix, and the findings that its failures fold into."""
