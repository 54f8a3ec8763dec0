"""What the plugin adds to QGIS' window."""
