"""Backtests, sweeps and studies."""
