"""The tables of report.html. Each is empty where the evidence has nothing for it."""
