"""Where ranked play hears of matches and accounts."""
