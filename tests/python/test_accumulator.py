"""Chips that come a batch at a time."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask.array
import mapacc
import numpy as np
import pytest
import rasterio
import rioxarray
from in_memory import cells, counted, figures, pair
from support import result

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning", "ignore:Dataset has no geotransform")


def filled(predictions, labels, **options):
    total = mapacc.Accumulator(**options)
    total.update(predictions, labels)
    return total


def test_it_gives_what_the_command_does_for_the_same_masks():
    predictions, labels = pair(1, (12, 20, 30))
    labels[:, :2] = 255
    names = [f"{number:02}" for number in range(12)]
    for folder, masks in (("predictions", predictions), ("labels", labels)):
        Path(folder).mkdir()
        for name, mask in zip(names, masks):
            with rasterio.open(f"{folder}/{name}.tif", "w", "GTiff", 30, 20, 1, dtype="uint8") as file:
                file.write(mask, 1)
    expected = result(
        "batch", "predictions", "--reference=labels", "--pool", "--reference-nodata=255", "--design=random"
    )
    total = mapacc.Accumulator(reference_nodata=255, design="random")
    for start in (0, 5, 10):
        total.update(
            predictions[start : start + 5], labels[start : start + 5, None], names=names[start : start + 5]
        )
    found = total.result().to_dict()
    for image in [*found["images"], *expected["images"]]:
        image.update(name=image["name"][:2], map="", reference="")
    assert figures(found) == figures(expected) and len(total) == 12


@pytest.mark.parametrize("seed", range(10))
def test_chips_of_any_size_and_type_add_up(seed):
    random = np.random.default_rng(seed)
    total, seen = mapacc.Accumulator(reference_nodata=-100), []
    for _ in range(6):
        prediction, label = pair(random.integers(1000), tuple(random.integers(1, 70, random.integers(1, 4))))
        label[random.random(label.shape) < 0.1] = -100
        total.update(
            prediction.astype(random.choice(["u1", "i4", "f4"])), label.astype(random.choice(["i1", "i8"]))
        )
        seen.append([prediction.ravel(), label.ravel()])
    prediction, label = np.concatenate(seen, axis=1)
    assert cells(total.result()) == counted(prediction, label, label != -100)


def fill(seed):
    return filled(*pair(seed, (3, 40, 40)), design="random")


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_merging_across_processes(start):
    whole = filled(*np.concatenate([pair(seed, (3, 40, 40)) for seed in range(3)], axis=1), design="random")
    with multiprocessing.get_context(start).Pool(1) as pool:
        first, *others = pool.map(fill, range(3))
    assert first.merge(*others).result().to_dict() == whole.result().to_dict()


def test_threads_may_share_one():
    predictions, labels = pair(2, (40, 50, 50))
    total = mapacc.Accumulator()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(total.update, predictions, labels))
    assert cells(total.result()) == counted(predictions, labels)


def test_a_batch_that_is_refused_adds_nothing():
    predictions, labels = pair(3, (4, 10, 10))
    total = filled(predictions, labels)
    halves = predictions.astype(float)
    halves[-1] /= 2
    for wrong, message in [
        (halves, "continuous"),
        (np.ones((4, 5, 10, 10)), "argmax"),
        (predictions[:, 1:], "shape"),
    ]:
        with pytest.raises(mapacc.Error, match=message):
            total.update(wrong, labels)
    assert cells(total.result()) == counted(predictions, labels)
    total.reset()
    with pytest.raises(mapacc.UsageError, match="no mask"):
        total.result()


def test_mistakes_show_before_any_counting():
    with pytest.raises(mapacc.UsageError, match="window= cannot go with masks"):
        mapacc.Accumulator(window=3)
    with pytest.raises(mapacc.UsageError, match="same options"):
        mapacc.Accumulator().merge(mapacc.Accumulator(reference_nodata=255))


def test_a_prediction_cannot_escape_its_errors_by_a_mask():
    predictions, labels = pair(4, (2, 30, 30))
    total = pickle.loads(pickle.dumps(filled(np.ma.masked_where(predictions != labels, predictions), labels)))
    with pytest.raises(mapacc.Doubt) as doubt:
        total.result()
    assert doubt.value.codes == ["blank_pixels"]


def test_masks_and_coordinates_are_not_lost():
    predictions, labels = pair(5, (3, 20, 20))
    masked = np.ma.array(labels, mask=np.arange(20) * np.ones(labels.shape) < 3)
    for form in (list(masked), dask.array.from_array(masked, asarray=False)):
        assert cells(filled(predictions, form).result()) == counted(predictions, labels, ~masked.mask)
    map, truth = rioxarray.open_rasterio("map_a.tif"), rioxarray.open_rasterio("truth.tif")
    assert cells(filled(map, truth).result()) == counted(map, truth)
    with pytest.raises(mapacc.Error, match="does not lie on"):
        filled(map.sortby("y"), truth)


def test_a_channel_for_each_class_is_no_batch():
    channels = np.eye(6, dtype=int)[pair(6, (20, 30))[0]]
    for form in (channels, np.moveaxis(channels, -1, 0)):
        with pytest.raises(mapacc.Error, match="argmax"):
            filled(form, form)
