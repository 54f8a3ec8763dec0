"""The sample data as Python holds it, and what of a result does not depend on where its inputs are."""

import numpy as np
import rasterio

NAMES = {1: "Forest", 2: "Cropland", 3: "Grassland", 4: "Wetland", 5: "Built-up", 6: "Water"}
UTM = {"transform": (500000, 10, 0, 4000000, 0, -10), "crs": 32633}


def read(path):
    """Its pixels, and the keywords that describe them."""
    with rasterio.open(path) as file:
        return file.read().squeeze(), {"transform": file.transform, "crs": file.crs, "nodata": file.nodata}


def figures(result):
    def strip(value):
        if isinstance(value, list):
            return [strip(each) for each in value]
        if not isinstance(value, dict):
            return value
        named = (
            "inputs",
            "input",
            "options",
            "warnings",
            "colour",
            "first",
            "second",
            "verdict_text",
            "versions",
        )
        return {key: strip(each) for key, each in value.items() if key not in named}

    return strip(result if isinstance(result, dict) else result.to_dict())


def counted(prediction, truth, valid=True):
    """The oracle: pixels by (map, reference)."""
    keep = np.broadcast_to(valid, np.shape(truth))
    pairs = np.stack(
        [np.asarray(prediction)[keep].astype(np.int64), np.asarray(truth)[keep].astype(np.int64)]
    )
    cells, counts = np.unique(pairs, axis=1, return_counts=True)
    return dict(zip(map(tuple, cells.T.tolist()), counts.tolist()))


def cells(result):
    tree = result.to_dict()
    codes = [int(each["label"]) for each in tree["classes"]]
    rows = zip(codes, tree["sample"]["matrix"])
    return {(row, column): n for row, counts in rows for column, n in zip(codes, counts) if n}


def pair(seed, shape, classes=5):
    """A prediction that is right at about 4 pixels in 5, and its truth."""
    random = np.random.default_rng(seed)
    truth = random.integers(1, classes + 1, shape)
    return np.where(random.random(shape) < 0.8, truth, random.integers(1, classes + 1, shape)), truth
