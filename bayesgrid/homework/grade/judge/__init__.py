"""What each answer in a submission earns before anyone marks it."""
