"""Alerts and automations."""
