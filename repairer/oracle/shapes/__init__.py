"""What valid inputs look like, learnt from examples, and how to make more of them."""
