"""From a file to a scan: reading, confirming the mask, masking, and erasing what was sent."""
