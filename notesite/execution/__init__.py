"""Runs tasks in worker processes, in parallel and with timeouts."""
