"""What every socket of the site shares: limits, errors, and publishing from any thread or process."""
