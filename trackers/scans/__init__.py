"""Video, DICOM and image folders in; the lossless frame store."""
