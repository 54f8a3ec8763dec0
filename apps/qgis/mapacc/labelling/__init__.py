"""The panel in which the points of a sample are labelled."""
