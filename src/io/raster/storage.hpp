#pragma once

// What it costs to reach a pixel, where a raster's blocks do not tell.

class GDALDataset;
class GDALRasterBand;

namespace mapacc {

/// Whether a row can be found only by decoding all before it.
bool is_sequential(GDALDataset& dataset, GDALRasterBand& band);

/// How many of the dataset's columns are decoded for the sake of one.
int decoded_width(GDALDataset& dataset);

}  // namespace mapacc
