"""Folders of segmentation masks. Expected figures come from numpy, by their definitions."""

import csv
import io
import json
import math
import re
import struct
import zlib
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from osgeo import gdal
from support import ROOT, SAMPLES, result, run, windows_lacks

gdal.UseExceptions()

POOL = ("batch", "pred", "--reference", "labels", "--pool")
COLOURS = np.array([(0, 0, 0), (200, 0, 0), (0, 200, 0), (0, 0, 200)], np.uint8)
LEGEND = "code,name,colour\n0,Background,#000000\n1,Roof,#c80000\n2,Tree,#00c800\n3,Water,#0000c8\n"
SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs" / "result.schema.json").read_text()))


def save(path, pixels, palette=None, origin=None, nodata=None, options=()):
    """`pixels` has rows, columns and perhaps channels."""
    bands = np.atleast_3d(np.asarray(pixels, np.uint8)).transpose(2, 0, 1)
    image = gdal.GetDriverByName("MEM").Create("", bands.shape[2], bands.shape[1], len(bands))
    for number, band in enumerate(bands, 1):
        image.GetRasterBand(number).WriteArray(band)
    if palette is not None:
        table = gdal.ColorTable()
        for index, colour in enumerate(palette):
            table.SetColorEntry(index, tuple(map(int, colour)))
        image.GetRasterBand(1).SetColorTable(table)
    if origin is not None:
        image.SetGeoTransform((origin, 10, 0, 0, 0, -10))
    if nodata is not None:
        image.GetRasterBand(1).SetNoDataValue(nodata)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    driver = {".png": "PNG", ".tif": "GTiff", ".jpg": "JPEG"}[Path(path).suffix.lower()]
    gdal.GetDriverByName(driver).CreateCopy(str(path), image, options=list(options))


def scene(seed, images=12, classes=4, wrong=0.4):
    """Predictions and labels of unequal sizes. Each image has an error rate of its own."""
    rng = np.random.default_rng(seed)
    labels = [rng.choice(rng.integers(0, classes, 3), rng.integers(5, 20, 2)) for _ in range(images)]
    return predict(labels, rng, classes, wrong), labels


def predict(labels, rng, classes, wrong):
    return [
        np.where(rng.random(own.shape) < wrong * rng.random(), rng.integers(0, classes, own.shape), own)
        for own in labels
    ]


def save_all(folder, masks, write=save):
    for i, mask in enumerate(masks):
        write(f"{folder}/{i:02}.png", mask)


def matrices(predictions, labels, classes=4):
    """By image, predicted class and true class."""
    return np.array(
        [
            np.bincount((p * classes + t)[t != 255], minlength=classes**2).reshape(classes, classes)
            for p, t in zip(predictions, labels)
        ]
    )


def hits_and_unions(counts, kept=slice(None)):
    hits = np.diagonal(counts, axis1=-2, axis2=-1)
    return hits[..., kept], (counts.sum(-1) + counts.sum(-2) - hits)[..., kept]


def mean_iou(counts, kept=slice(None)):
    hits, unions = hits_and_unions(counts, kept)
    return np.mean(hits[unions > 0] / unions[unions > 0])


def influences(figure, counts):
    """How each image moves a figure of the pooled matrix, by numerical differences."""
    pool = counts.sum(0)
    return np.array([(figure(pool + 1e-4 * own) - figure(pool - 1e-4 * own)) / 2e-4 for own in counts])


def standard_error(moves):
    return np.sqrt(len(moves) * np.var(moves, ddof=1))


def codes(found):
    return [warning["code"] for warning in found["warnings"]]


@pytest.fixture
def pool():
    predictions, labels = scene(0)
    save_all("pred", predictions)
    save_all("labels", labels)
    return predictions, labels, matrices(predictions, labels).sum(0).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_figures_and_errors_match_numpy(seed):
    predictions, labels = scene(seed)
    for label in labels:
        label[0, : seed + 1] = 255
    save_all("pred", predictions)
    save_all("labels", labels)
    counts = matrices(predictions, labels)
    kept = slice(seed % 2, None)
    without = ["--average-without", 0] if seed % 2 else []
    found = result(*POOL, "--reference-nodata", 255, "--design", "random", *without)
    SCHEMA.validate(found)
    assert found["sample"]["matrix"] == counts.sum(0).tolist()

    def weighted_iou(pooled):
        return np.average(np.divide(*hits_and_unions(pooled, kept)), weights=pooled.sum(0)[kept])

    for key, figure in {
        "macro_iou": lambda pooled: mean_iou(pooled, kept),
        "micro_iou": lambda pooled: np.divide(*np.sum(hits_and_unions(pooled, kept), axis=1)),
        "weighted_iou": weighted_iou,
        "weighted_recall": lambda pooled: np.diag(pooled)[kept].sum() / pooled[:, kept].sum(),
        "overall_accuracy": lambda pooled: np.trace(pooled) / pooled.sum(),
    }.items():
        estimate = found["map"][key]
        assert estimate["value"] == pytest.approx(figure(counts.sum(0)), abs=1e-12), key
        assert found["sample"][key]["value"] == pytest.approx(estimate["value"]), key
        assert estimate["se"] == pytest.approx(standard_error(influences(figure, counts)), rel=1e-6), key
        assert estimate["low"] < estimate["value"] < estimate["high"], key
    expected = {f"{i:02}.png": mean_iou(own, kept) for i, own in enumerate(counts)}
    ranked = [image["macro_iou"] for image in found["images"]]
    assert {image["name"]: image["macro_iou"] for image in found["images"]} == pytest.approx(expected)
    assert ranked == sorted(ranked)


def test_priors_reweight_the_pool(pool):
    counts = np.array(pool[2])
    found = result(*POOL, "--priors", "0=70,1=10,2=15,3=5")["map"]["macro_iou"]
    assert found["value"] == pytest.approx(mean_iou(counts / counts.sum(0) * [70, 10, 15, 5]))
    assert found["low"] < found["value"] < found["high"]


def test_threads_change_nothing(pool):
    one, three = (result(*POOL, "--design", "random", "--threads", threads) for threads in (1, 3))
    assert one == three


def test_chips_that_are_wholly_wrong_or_ignored_stay_listed(pool):
    for name, predicted, label in ("wrong", 1, 2), ("void", 1, 255):
        save(f"pred/{name}.png", np.full((4, 5), predicted))
        save(f"labels/{name}.png", np.full((4, 5), label))
    found = result(*POOL, "--reference-nodata", 255)
    assert found["sample"]["matrix"][1][2] == pool[2][1][2] + 20
    ends = [(image["name"], image["macro_iou"], image["pixels"]) for image in found["images"][::13]]
    assert ends == [("wrong.png", 0, 20), ("void.png", None, 0)]
    assert "--reference-nodata 255" in run(*POOL, expect=1).stderr


def test_files_pair_by_path_and_stem():
    for i, name in enumerate(["a/1", "b/1", "b/1.5"]):
        save(f"pred/{name}_pred.TIF", [[i, 3]])
        save(f"labels/{name}_gt_ids.png", [[i, 3]])
    for junk in "pred/.hidden.png", "pred/a/1_pred.TIF.aux.xml", "labels/classes.csv", "labels/.cache/1.png":
        Path(junk).parent.mkdir(exist_ok=True)
        Path(junk).write_text("<PAMDataset/>")
    assert result(*POOL)["sample"]["matrix"] == np.diag([1, 1, 1, 3]).tolist()


def test_a_manifest_and_named_files_give_the_same(pool):
    Path("m.csv").write_text(
        "map,reference\n" + "".join(f"pred/{i:02}.png,labels/{i:02}.png\n" for i in range(12))
    )
    assert result("batch", "--manifest", "m.csv", "--pool")["sample"]["matrix"] == pool[2]
    assert result("batch", *Path("pred").iterdir(), *POOL[2:])["sample"]["matrix"] == pool[2]
    Path("m.csv").write_text(Path("m.csv").read_text() + "pred/00.png,labels/00.png\n")
    assert "pred/00.png is in two pairs" in run("batch", "--manifest", "m.csv", "--pool", expect=2).stderr


@pytest.mark.parametrize(
    "files, words",
    [
        ({"pred/x.png": 1, "labels/y.png": 1}, ["no prediction for y.png", "no label for x.png"]),
        ({"pred/00.tif": 1}, ["00.png and 00.tif"]),
        ({"pred/01.png": 1, "pred/07.png": 1}, ["2 images", "pred/01.png has 1 by 1", "pred/07.png has"]),
        ({"pred/x.jpg": 1, "labels/x.png": 1}, ["pred/x.jpg: is a JPEG"]),
    ],
)
def test_files_that_do_not_pair_are_listed(pool, files, words):
    for path, value in files.items():
        save(path, [[value]])
    message = run(*POOL, expect=1).stderr
    assert all(word in message for word in words), message


@pytest.mark.parametrize("damage", [lambda file: file[:-30], lambda file: file[:-30] + b"??" + file[-28:]])
def test_a_damaged_mask_is_an_error(pool, damage):
    Path("pred/03.png").write_bytes(damage(Path("pred/03.png").read_bytes()))
    assert "pred/03.png" in run(*POOL, expect=1).stderr


def test_georeferenced_chips_must_coincide():
    save("pred/a.tif", [[1, 2]], origin=100)
    save("labels/a.tif", [[1, 2]], origin=110)
    assert "does not lie on labels/a.tif" in run(*POOL, expect=1).stderr
    assert result(*POOL, "--reference-crs", "map")["sample"]["matrix"] == [[1, 0], [0, 1]]


def test_wrong_usage_names_the_right_one(pool):
    assert "Add --pool" in run(*POOL[:-1], expect=2).stderr
    assert "mapacc batch pred --reference labels --pool" in run("assess", "pred", "labels", expect=2).stderr
    assert "prd: no such file" in run("batch", "prd", *POOL[2:], expect=1).stderr
    assert "--background cannot go with masks" in run(*POOL, "--background", 0, expect=2).stderr


def test_a_folder_of_shapefiles_stays_a_vector_map():
    gdal.VectorTranslate("shapes", str(SAMPLES / "reference.gpkg"), format="ESRI Shapefile")
    assert Path("shapes").is_dir()
    assert "--pixel-size" in run("assess", "shapes", SAMPLES / "points.csv", expect=2).stderr


def own_palette(path, mask):
    """As an optimiser leaves it: only the colours that occur, in an order of its own."""
    classes, indices = np.unique(-mask, return_inverse=True)
    save(path, indices.reshape(mask.shape), COLOURS[-classes])


ENCODINGS = {
    "grey": save,
    "grey as RGB": lambda path, mask: save(path, np.dstack([mask] * 3)),
    "RGB": lambda path, mask: save(path, COLOURS[mask]),
    "RGBA": lambda path, mask: save(path, np.dstack([COLOURS[mask], np.full(mask.shape, 255)])),
    "palette": lambda path, mask: save(path, mask, COLOURS),
    "other colours": lambda path, mask: save(path, mask, COLOURS + 9),
    "other indices": lambda path, mask: save(path, 3 - mask, COLOURS[::-1]),
    "own palettes": own_palette,
}


@pytest.mark.parametrize(
    "predicted, labelled, legend",
    [
        ("grey", "RGB", True),
        ("RGBA", "own palettes", True),
        ("grey as RGB", "other indices", True),
        ("grey as RGB", "palette", False),
        ("other colours", "palette", False),
        ("other indices", "palette", False),
        ("own palettes", "palette", False),
        ("palette", "RGB", False),
    ],
)
def test_encodings_count_alike(pool, predicted, labelled, legend):
    save_all("pred", pool[0], ENCODINGS[predicted])
    save_all("labels", pool[1], ENCODINGS[labelled])
    Path("legend.csv").write_text(LEGEND)
    found = result(*POOL, *(["--legend", "legend.csv"] if legend else []))
    assert found["sample"]["matrix"] == pool[2]
    assert ("palettes_differ" in codes(found)) == bool(
        {predicted, labelled} & {"other indices", "own palettes"}
    )


def save_filtered(path, pixels, rng):
    """A PNG by its specification, with a random filter on each row and the data in two chunks."""
    pixels = np.atleast_3d(pixels).astype(int)
    padded = np.pad(pixels, ((1, 0), (1, 0), (0, 0)))
    near = np.array([padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]])
    left, above, corner = near
    paeth = np.choose(np.argmin(abs(near - (left + above - corner)), axis=0), near)
    filtered = (pixels - np.array([0 * left, left, above, (left + above) // 2, paeth])).astype(np.uint8)
    filters = rng.integers(0, 5, len(pixels))
    data = zlib.compress(
        b"".join(bytes([kind]) + filtered[kind, y].tobytes() for y, kind in enumerate(filters))
    )
    kind = {1: 0, 2: 4, 3: 2}[pixels.shape[2]]
    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, kind, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + data[:9], b"IDAT" + data[9:], b"IEND"
    framed = (struct.pack(">I", len(own) - 4) + own + struct.pack(">I", zlib.crc32(own)) for own in chunks)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def test_every_png_filter_gives_the_pixels_of_a_tiff():
    rng = np.random.default_rng(3)
    Path("pred").mkdir()
    Path("legend.csv").write_text(LEGEND)
    for i in range(30):
        patches = np.kron(rng.integers(0, 4, (9, 5)), np.ones((4, 21), int))[:, : rng.integers(1, 105)]
        mask = np.array([np.roll(row, rng.integers(3)) for row in patches])
        save(f"labels/{i}.tif", mask)
        save_filtered(f"pred/{i}.png", [mask, np.dstack([mask, mask + 9]), COLOURS[mask]][i % 3], rng)
    found = result(*POOL, "--legend", "legend.csv")
    assert found["sample"]["overall_accuracy"]["value"] == 1 and not found["reference"]["excluded"]


def test_an_unknown_colour_is_placed(pool):
    save_all("labels", pool[1], ENCODINGS["RGB"])
    assert "has no class. Give --legend" in run(*POOL, expect=1).stderr
    blurred = COLOURS[pool[1][5]]
    blurred[2, 3] = 100
    save("labels/05.png", blurred)
    Path("legend.csv").write_text(LEGEND)
    message = run(*POOL, "--legend", "legend.csv", expect=1).stderr
    assert "labels/05.png, row 2, column 3: the colour #646464" in message


@pytest.mark.parametrize("white", [1, 255])
def test_one_bit_takes_the_white_of_the_other_side(white):
    predictions, labels = scene(1, classes=2)
    save_all("pred", predictions, lambda path, mask: save(path, mask, options=["NBITS=1"]))
    save_all("labels", [white * label for label in labels])
    assert result(*POOL)["sample"]["matrix"] == matrices(predictions, labels, 2).sum(0).tolist()


def test_doubts_are_judged_on_the_pool():
    predictions, labels = scene(1, classes=2)
    save_all("pred", predictions)
    save_all("labels", [255 * label for label in labels])
    assert "--recode-reference 255=1" in run(*POOL, expect=1).stderr.replace("'", "")


def test_a_transparent_background_is_not_dropped_unasked(pool):
    save_all("pred", pool[0], lambda path, mask: save(path, np.dstack([COLOURS[mask], 255 * (mask > 0)])))
    Path("legend.csv").write_text(LEGEND)
    assert "--accept blank_pixels" in run(*POOL, "--legend", "legend.csv", expect=1).stderr
    assert result(*POOL, "--legend", "legend.csv", "--map-nodata", "none")["sample"]["matrix"] == pool[2]


def test_a_nodata_tag_on_one_chip_hides_no_class(pool):
    save("pred/x.tif", [[1, 1]])
    save("labels/x.tif", [[0, 1]], nodata=0)
    assert "labels/x.tif: has pixels" in run(*POOL, expect=1).stderr
    assert result(*POOL, "--reference-nodata", "none")["sample"]["matrix"][1][0] == pool[2][1][0] + 1


@windows_lacks("< in the name of a file")
def test_reports_lead_with_mean_iou_and_the_worst_image(pool):
    save("pred/<b>.png", [[1, 1]])
    save("labels/<b>.png", [[2, 2]])
    counts = np.array(pool[2])
    counts[1, 2] += 2
    text = run(*POOL).stdout
    assert re.search(r"^ *Mean IoU +([\d.]+)%", text, re.M)[1] == f"{100 * mean_iou(counts):.1f}"
    assert re.search(r"\S+\.png", text)[0] == "<b>.png"
    rows = csv.DictReader(io.StringIO(run(*POOL, "--format", "csv").stdout))
    assert next(row["input"] for row in rows if row["part"] == "image") == "pred/<b>.png"
    page = run(*POOL, "--format", "html").stdout
    assert page.count("data:image/png") == 15 and "&lt;b&gt;.png" in page and "<b>.png" not in page


@pytest.mark.parametrize("design", [[], ["--design", "random"]])
def test_compare_tests_mean_iou_by_image(pool, design):
    predictions, labels, _ = pool
    rival = predict(labels, np.random.default_rng(9), 4, 0.9)
    save_all("rival", rival)
    options = ["--reference", "labels", "--average-without", 0, "--interval", "wald", *design]
    found = result("compare", "pred", "rival", *options)
    SCHEMA.validate(found)
    first, second = matrices(predictions, labels), matrices(rival, labels)

    def figure(pooled):
        return mean_iou(pooled, slice(1, None))

    value = figure(first.sum(0)) - figure(second.sum(0))
    error = standard_error(influences(figure, first) - influences(figure, second))
    pair = found["pairs"][0]
    assert pair["macro_iou_difference"]["value"] == pytest.approx(value)
    assert pair["macro_iou_difference"]["se"] == pytest.approx(error, rel=1e-6)
    assert pair["p_two_sided"] == pytest.approx(math.erfc(abs(value) / error / 2**0.5), rel=1e-4)
    assert "pred has a higher mean IoU than rival" in pair["verdict_text"]


def test_a_matrix_is_averaged_without_a_class():
    Path("m.csv").write_text("map\\reference,Sky,Roof,Tree\nSky,90,2,0\nRoof,4,6,1\nTree,0,2,5\n")
    found = result("matrix", "m.csv", "--average-without", "sky")
    assert found["sample"]["macro_iou"]["value"] == pytest.approx((6 / 15 + 5 / 8) / 2)
    assert found["sample"]["overall_accuracy"]["value"] == pytest.approx(101 / 110)
    assert found["average_without"] == ["Sky"]
    assert "unused_code" in codes(result("matrix", "m.csv", "--average-without", "skye"))


def test_few_greys_may_be_stored_in_few_bits():
    predictions, labels = scene(1)
    save_all("pred", predictions, lambda path, mask: save(path, mask, options=["NBITS=2"]))
    save_all("labels", [85 * label for label in labels])
    assert result(*POOL)["sample"]["matrix"] == matrices(predictions, labels).sum(0).tolist()


def test_a_palette_of_greys_keeps_the_ignore_value():
    predictions, labels = scene(1)
    for label in labels:
        label[0] = 255
    greys = [(grey,) * 3 for grey in (0, 1, 2, 3, 255)]
    save_all("pred", predictions)
    save_all("labels", labels, lambda path, mask: save(path, np.minimum(mask, 4), greys))
    found = result(*POOL, "--reference-nodata", 255)
    assert found["sample"]["matrix"] == matrices(predictions, labels).sum(0).tolist()


def test_blank_predictions_are_told_of(pool):
    assert "flatters the model" in run(*POOL, "--map-nodata", 3).stderr


def test_interlaced_words_are_refused():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 16, 0, 0, 0, 1))
    pixels = chunk(b"IDAT", zlib.compress(bytes([0, 0, 3])))
    Path("map.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
    assert "interlaced" in run("areas", "map.png", expect=1).stderr
