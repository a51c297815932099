"""Studies, patients, scans and targets, and who may see them."""
