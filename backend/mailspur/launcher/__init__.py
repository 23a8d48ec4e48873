"""The ways in. They draw and dispatch, and decide nothing."""
