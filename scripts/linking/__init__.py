"""How Druse's programs find their shared libraries, in a build and in each package."""
