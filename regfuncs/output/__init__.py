"""Tables, descriptions of charts, prose and terminal text."""
