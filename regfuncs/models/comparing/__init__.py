"""Several models together: ranked, searched, validated or side by side."""
