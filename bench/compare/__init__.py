"""Measures Druse beside other renderers. Run it with `./dev bench`; docs/performance.md gives the method."""
