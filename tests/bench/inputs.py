"""Makes the benchmark's files from a seed. A file that is there already is kept."""

import struct
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Optional

import numpy as np
import numpy.typing as npt
from osgeo import gdal, gdal_array, ogr, osr
from PIL import Image

gdal.UseExceptions()

Array = npt.NDArray[Any]
Rows = Callable[[int, int], Array]

TILED = ("TILED=YES", "BLOCKXSIZE=512", "BLOCKYSIZE=512")
DEFLATE = (*TILED, "COMPRESS=DEFLATE")
UTM = (32633, (300000.0, 10.0, 0.0, 5300000.0, 0.0, -10.0))
DEGREES = (4326, (12.0, 1e-4, 0.0, 48.0, 0.0, -1e-4))
PATCH = 64
SPECKLE = 0.02


def crs_of(code: int) -> Any:
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(code)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return crs


class Inputs:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder / f"seed-{seed}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.seed = seed

    def rng(self, *key: object) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(repr(key).encode())])

    def file(self, name: str, write: Callable[[str], object]) -> str:
        path = self.folder / name
        done = self.folder / f"{name}.done"
        if not done.exists():
            print(f"making {name}", file=sys.stderr)
            if path.is_file():
                path.unlink()
            write(str(path))
            done.touch()
        return str(path)

    def patches(self, size: int, classes: int, version: int) -> Array:
        """The class of each patch. Version 0 is the truth; each other gets an eighth of the patches wrong."""
        shape = (size // PATCH + 2,) * 2
        truth = self.rng("truth", size, classes).integers(1, classes + 1, shape, np.uint8)
        rng = self.rng("errors", size, version)
        wrong = rng.random(shape) < (0.125 if version else 0)
        return np.where(wrong, rng.integers(1, classes + 1, shape, np.uint8), truth)

    def class_rows(self, size: int, classes: int = 10, version: int = 1, speckle: float = SPECKLE) -> Rows:
        patches = self.patches(size, classes, version)
        # Wavy borders, so that no row repeats the one above it.
        waves = (12 + 12 * np.sin(np.arange(size) / 23)).astype(int)

        def rows(top: int, count: int) -> Array:
            pixels = np.empty((count, size), np.uint8)
            wide = np.repeat(patches[top // PATCH : (top + count) // PATCH + 1], PATCH, axis=1)
            for row in range(top, top + count):
                pixels[row - top] = wide[row // PATCH - top // PATCH, waves[row] : waves[row] + size]
            rng = self.rng("speckle", size, version, top)
            spots = rng.integers(0, pixels.size, int(pixels.size * speckle))
            pixels.flat[spots] = rng.integers(1, classes + 1, len(spots), np.uint8)
            return pixels

        return rows

    def raster(
        self,
        name: str,
        size: int,
        rows: Rows,
        dtype: type = np.uint8,
        options: Sequence[str] = DEFLATE,
        place: tuple[int, Sequence[float]] = UTM,
        bands: int = 1,
        height: Optional[int] = None,
    ) -> str:
        def write(path: str) -> None:
            kind = gdal_array.NumericTypeCodeToGDALTypeCode(dtype)
            creation = [*options, "NUM_THREADS=ALL_CPUS", "BIGTIFF=IF_SAFER"]
            dataset = gdal.GetDriverByName("GTiff").Create(path, size, height or size, bands, kind, creation)
            dataset.SetSpatialRef(crs_of(place[0]))
            dataset.SetGeoTransform(place[1])
            for top in range(0, dataset.RasterYSize, 512):
                dataset.WriteArray(rows(top, min(512, dataset.RasterYSize - top)).astype(dtype), 0, top)
                dataset.FlushCache()

        return self.file(f"{name}.tif", write)

    def map(self, size: int, version: int = 1) -> str:
        return self.raster(f"map-{size}-{version}", size, self.class_rows(size, version=version))

    def copy(self, name: str, source: str, options: str) -> str:
        """By gdal_translate with these options, in the format that the name ends in."""
        return self.file(name, lambda path: gdal.Translate(path, source, options=options))

    def joined(self, name: str, sources: Sequence[str], as_bands: bool = False) -> str:
        return self.file(f"{name}.vrt", lambda path: gdal.BuildVRT(path, sources, separate=as_bands))

    def chips(self, size: int, across: int) -> list[str]:
        """The map in so many squares across and down."""
        side = size // across

        def write(path: str) -> None:
            Path(path).mkdir(exist_ok=True)
            source = gdal.Open(self.map(size))
            for row, column in np.ndindex(across, across):
                window = f"-srcwin {column * side} {row * side} {side} {side} -co COMPRESS=DEFLATE"
                gdal.Translate(f"{path}/{row:03}-{column:03}.tif", source, options=window)

        return sorted(map(str, Path(self.file(f"chips-{size}-{across}", write)).glob("*.tif")))

    def table(self, name: str, columns: Callable[[np.random.Generator], dict[str, Array]]) -> str:
        def write(path: str) -> None:
            made = columns(self.rng(name))
            with open(path, "w", encoding="utf-8") as file:
                print(*made, sep=",", file=file)
                texts = (map(str, column.tolist()) for column in made.values())
                file.writelines(",".join(row) + "\n" for row in zip(*texts))

        return self.file(f"{name}.csv", write)

    def masks(self, count: int, version: int, size: int = 512) -> str:
        """A folder of grey PNGs, as Pillow writes them. Each has 4 of 10 classes; version 0 is the labels."""

        def write(path: str) -> None:
            Path(path).mkdir(exist_ok=True)
            for chip in range(count):
                rng = self.rng("masks", chip)
                classes = rng.choice(np.arange(1, 11, dtype=np.uint8), 4, replace=False)
                scores = rng.random((8, 8)) + 0.15 * version * self.rng(chip, version).random((8, 8))
                smooth = Image.fromarray((220 * scores).astype(np.uint8)).resize((size, size), Image.BICUBIC)
                Image.fromarray(classes[np.asarray(smooth) // 64]).save(f"{path}/{chip:05}.png")

        return self.file(f"masks-{count}-{version}", write)

    def mosaic(self, name: str, source: str, across: int, down: int) -> str:
        """A VRT that repeats one file. Each copy is a link of its own, so that GDAL decodes each."""

        def write(path: str) -> None:
            dataset = gdal.Open(source)
            x, width, _, y, _, height = dataset.GetGeoTransform()
            size = dataset.RasterXSize
            sources = ""
            for i in range(across * down):
                link = self.folder / f"{name}-{i}.tif"
                link.unlink(missing_ok=True)
                link.hardlink_to(source)
                sources += (
                    f'<SimpleSource><SourceFilename relativeToVRT="1">{link.name}</SourceFilename>'
                    f'<SrcRect xOff="0" yOff="0" xSize="{size}" ySize="{size}"/><DstRect '
                    f'xOff="{i % across * size}" yOff="{i // across * size}" xSize="{size}" '
                    f'ySize="{size}"/></SimpleSource>'
                )
            Path(path).write_text(
                f'<VRTDataset rasterXSize="{across * size}" rasterYSize="{down * size}">'
                f"<SRS>EPSG:{UTM[0]}</SRS><GeoTransform>{x},{width},0,{y},0,{height}</GeoTransform>"
                f'<VRTRasterBand dataType="Byte" band="1">{sources}</VRTRasterBand></VRTDataset>'
            )

        return self.file(f"{name}.vrt", write)

    def vector(self, name: str, shapes: Callable[[], Iterator[tuple[Array, int]]], epsg: int = UTM[0]) -> str:
        """Each shape is its vertices in pixels (one for a point), and its class."""

        def write(path: str) -> None:
            driver = "ESRI Shapefile" if path.endswith(".shp") else "GPKG"
            dataset = ogr.GetDriverByName(driver).CreateDataSource(path)
            layer = None
            move = osr.CoordinateTransformation(crs_of(UTM[0]), crs_of(epsg))
            for vertices, label in shapes():
                world = (vertices * (UTM[1][1], UTM[1][5]) + (UTM[1][0], UTM[1][3])).astype("<f8").tobytes()
                head = (
                    struct.pack("<BI", 1, ogr.wkbPoint)
                    if len(vertices) == 1
                    else struct.pack("<BIII", 1, ogr.wkbPolygon, 1, len(vertices) + 1)
                )
                geometry = ogr.CreateGeometryFromWkb(
                    head + world + (world[:16] if len(vertices) > 1 else b"")
                )
                if epsg != UTM[0]:
                    geometry.Transform(move)
                if layer is None:
                    layer = dataset.CreateLayer("reference", crs_of(epsg), geometry.GetGeometryType())
                    layer.CreateField(ogr.FieldDefn("class", ogr.OFTInteger))
                    layer.StartTransaction()
                feature = ogr.Feature(layer.GetLayerDefn())
                feature.SetField(0, int(label))
                feature.SetGeometryDirectly(geometry)
                layer.CreateFeature(feature)
            assert layer is not None
            layer.CommitTransaction()

        return self.file(name, write)

    def polygons(
        self,
        size: int,
        count: int,
        cover: float,
        vertices: int = 16,
        suffix: str = "gpkg",
        epsg: int = UTM[0],
    ) -> str:
        """Ragged polygons that do not overlap, in shuffled order, covering that share of the map."""

        def shapes() -> Iterator[tuple[Array, int]]:
            rng = self.rng("polygons", size, count)
            truth = self.patches(size, 10, 0)
            across = int(np.ceil(np.sqrt(count)))
            cell = size / across
            radius = size * np.sqrt(cover / count / np.pi) * 1.01
            angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
            circle = np.column_stack([np.cos(angles), np.sin(angles)])
            for place in rng.permutation(across * across)[:count]:
                slack = cell / 2 - 1.2 * radius
                centre = (np.array(divmod(place, across)) + 0.5) * cell + rng.uniform(-slack, slack, 2)
                ragged = rng.uniform(-1, 1, (vertices, 1)) * min(0.15, 30 / vertices)
                radii = radius * (1 + ragged + 0.04 * np.sin(7 * angles)[:, None])
                yield centre + circle * radii, truth[int(centre[1]) // PATCH, int(centre[0] + 12) // PATCH]

        return self.vector(f"polygons-{size}-{count}-{epsg}.{suffix}", shapes, epsg)

    def squares(self, size: int, count: int, classes: int) -> str:
        """They tile the map, and are numbered in turn from 1 up to that many classes."""
        across = int(np.ceil(np.sqrt(count)))
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        return self.vector(
            f"squares-{size}-{count}-{classes}.gpkg",
            lambda: (((corners + divmod(n, across)) * size / across, 1 + n % classes) for n in range(count)),
        )

    def stack(self, size: int, count: int) -> str:
        """Polygons of one class that each cover nearly all of the map, and one of another in its corner."""

        def shapes() -> Iterator[tuple[Array, int]]:
            corners = np.array([[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]])
            yield corners * size / 5, 2
            for shift in self.rng("stack").uniform(-0.05, 0.05, (count, 4, 2)):
                yield (corners + shift) * size, 1

        return self.vector(f"stack-{size}-{count}.gpkg", shapes)

    def points(self, size: int, count: int) -> str:
        def shapes() -> Iterator[tuple[Array, int]]:
            truth = self.patches(size, 10, 0)
            for x, y in self.rng("points", size, count).uniform(0, size, (count, 2)):
                yield np.array([[x, y]]), truth[int(y) // PATCH, int(x + 12) // PATCH]

        return self.vector(f"points-{size}-{count}.gpkg", shapes)

    def dated_points(self, size: int, count: int, fields: Sequence[str]) -> str:
        """The same points with a field for each date. The truth stays, so all mapped change is error."""
        points = self.points(size, count)
        query = f"SELECT *, {', '.join(f'class AS {name}' for name in fields)} FROM reference"
        return self.file(
            f"dated-{size}-{count}-{len(fields)}.gpkg",
            lambda path: gdal.VectorTranslate(path, points, SQLStatement=query),
        )

    def score_rows(self, size: int, classes: int) -> Rows:
        truth = self.class_rows(size, classes, 0)

        def rows(top: int, count: int) -> Array:
            right = truth(top, count) == np.arange(1, classes + 1)[:, None, None]
            odds = np.exp(self.rng("scores", top).standard_normal(right.shape, np.float32) + 2 * right)
            shares: Array = odds / odds.sum(axis=0)
            return shares

        return rows

    def height_rows(self, size: int, error: float) -> Rows:
        truth = self.class_rows(size, version=0)

        def rows(top: int, count: int) -> Array:
            noise = self.rng("heights", error, top).standard_normal((count, size), np.float32)
            heights: Array = 3.0 * truth(top, count) + 10 + error * noise
            return heights

        return rows
