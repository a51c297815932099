"""DICOM cine loops and series of single frames. Section numbers are those of the standard, PS3.3."""
