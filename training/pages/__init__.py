"""Results as tables and charts, for terminals and for self-contained HTML pages."""
