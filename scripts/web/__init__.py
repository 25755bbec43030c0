"""Builds the npm package: `./dev web`."""
