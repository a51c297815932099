"""The code inside a tracker's process. It needs only the standard library and NumPy."""
