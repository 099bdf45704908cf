"""What users type: models, conditions, hypotheses and settings."""
