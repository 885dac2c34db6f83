"""The code that runs on a host. It collects data and evaluates nothing. Standard library only, Python 2.7 and later.

Each run gets only the parts that its requests need (collect/program.py), so a part imports other parts at its top.
"""
