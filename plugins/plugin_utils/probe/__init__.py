"""All that runs on a host. It does I/O and has no opinion. Standard library only, from Python 2.7 on.

A run is sent only the parts that its requests need (collect/program.py), so a part imports another at its top.
"""
