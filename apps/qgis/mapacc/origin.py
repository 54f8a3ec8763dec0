"""What a copy of a vector layer takes straight from the layer's file, past QGIS."""

import os
from typing import Optional

from osgeo import gdal, ogr
from qgis.core import QgsProcessingException, QgsProviderRegistry, QgsVectorLayer

from .job import name_of

_ROWS_AT_ONCE = 20_000  # Keeps a statement below SQLite's limit.


def _quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, 2 * mark) + mark


def _edited_ids(layer: QgsVectorLayer) -> Optional[set[int]]:
    """Of the features that differ from their rows in the file. None where any may."""
    data, edits = layer.dataProvider(), layer.editBuffer()
    is_query = layer.subsetString().strip().lower().startswith(("select", "with", "--"))
    if is_query or data.transaction() or layer.fields().names() != data.fields().names():
        return None
    if edits is None:
        return set()
    changed = {*edits.addedFeatures(), *edits.changedAttributeValues(), *edits.changedGeometries()}
    return None if edits.addedAttributes() else changed


class Origin:
    def __init__(self, layer: QgsVectorLayer) -> None:
        self.name = name_of(layer)
        self.id_column = ""  # QGIS shows it as a field.
        self.domains: dict[str, ogr.FieldDomain] = {}  # They name the codes, which mapacc checks.
        self.edited: Optional[set[int]] = None  # With it, complete() can copy all other features.
        if layer.providerType() != "ogr" or layer.storageType() in ("ESRI Shapefile", "GeoJSON", "CSV"):
            return  # These have none of it, and may be slow to open.
        parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
        self._path = layer.source().split("|")[0]
        self._dataset = gdal.OpenEx(self._path, gdal.OF_VECTOR)  # It owns the domains.
        self._table = self._dataset and self._dataset.GetLayer(
            parts.get("layerName") or parts.get("layerId") or 0
        )
        if self._table is None:
            return
        self.id_column = self._table.GetFIDColumn()
        for field in self._table.schema:
            domain = field.GetDomainName() and self._dataset.GetFieldDomain(field.GetDomainName())
            if domain and domain.GetDomainType() == ogr.OFDT_CODED:
                self.domains[field.GetName()] = domain
        if (
            layer.storageType() == "GPKG"
            and layer.isSpatial()
            and self.id_column
            and os.path.isfile(self._path)
        ):
            self.edited = _edited_ids(layer)

    def complete(self, path: str, ids: list[int]) -> None:
        """Adds the domains to a GeoPackage with the same fields, and the rows with those ids."""
        copy = gdal.OpenEx(path, gdal.OF_VECTOR | gdal.OF_UPDATE)
        table = copy.GetLayer(0)
        for index, field in enumerate(table.schema):
            if domain := self.domains.get(field.GetName()):
                named = ogr.FieldDefn(field.GetName(), field.GetType())
                named.SetDomainName(domain.GetName())
                self._require(copy.GetFieldDomain(domain.GetName()) or copy.AddFieldDomain(domain))
                self._require(table.AlterFieldDefn(index, named, ogr.ALTER_DOMAIN_FLAG) == 0)
        if ids:
            self._add_rows(copy, ids)

    def _add_rows(self, copy: gdal.Dataset, ids: list[int]) -> None:
        """SQLite does it several times as fast as QGIS."""

        def columns(table: ogr.Layer) -> str:
            names = [
                table.GetFIDColumn(),
                table.GetGeometryColumn(),
                *(one.GetName() for one in table.schema),
            ]
            return ",".join(map(_quoted, names))

        table = copy.GetLayer(0)
        expected = table.GetFeatureCount() + len(ids)
        insert = (
            f"INSERT INTO main.{_quoted(table.GetName())} ({columns(table)}) SELECT {columns(self._table)} "
            f"FROM origin.{_quoted(self._table.GetName())} WHERE {_quoted(self.id_column)} IN "
        )
        copy.ExecuteSQL("PRAGMA synchronous = OFF")
        copy.ExecuteSQL("ATTACH DATABASE " + _quoted(self._path, "'") + " AS origin")
        for start in range(0, len(ids), _ROWS_AT_ONCE):
            copy.ExecuteSQL(f"{insert}({','.join(map(str, ids[start : start + _ROWS_AT_ONCE]))})")
        counted = copy.ExecuteSQL(f"SELECT count(*) FROM main.{_quoted(table.GetName())}")
        rows = counted.GetNextFeature().GetField(0)
        copy.ReleaseResultSet(counted)
        self._require(rows == expected)

    def _require(self, success: object) -> None:
        if not success:
            raise QgsProcessingException(f"“{self.name}” cannot be copied. {gdal.GetLastErrorMsg()}")
