"""Tabs of widgets."""
