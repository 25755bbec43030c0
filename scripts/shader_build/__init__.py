"""The parts of build_shaders.py."""
