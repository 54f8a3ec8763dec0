"""Layers that are long enough to be read in parts, on several threads."""

import numpy as np
import pytest
from gis import patchy, point, raster, vector
from osgeo import ogr
from support import result


@pytest.mark.parametrize("name", ["points.gpkg", "points.shp"])
def test_every_feature_of_a_long_layer_counts_once(tmp_path, name):
    pixels = patchy(1, 150, 150)
    labels = patchy(2, 150, 150, patch=50)
    path = vector(tmp_path / name, [(point(x, y), int(label)) for (y, x), label in np.ndenumerate(labels)])
    dataset = ogr.Open(str(path), update=True)
    layer = dataset.GetLayer()
    kept = np.ones(labels.size, bool)
    kept[11240:11250] = False  # A gap in the ids, right where the parts meet.
    first = layer.GetNextFeature().GetFID()
    for position in np.flatnonzero(~kept):
        layer.DeleteFeature(first + int(position))
    del layer, dataset

    found = result("assess", raster(tmp_path / "map.tif", pixels), path)
    expected = np.zeros((4, 4), int)
    np.add.at(expected, (pixels.ravel()[kept] - 1, labels.ravel()[kept] - 1), 1)
    assert found["sample"]["matrix"] == expected.tolist()
    assert found["reference"]["features"] == kept.sum()
