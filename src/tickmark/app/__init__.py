"""Wires everything together: server, command line, Python API."""
