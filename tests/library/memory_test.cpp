#include <memory>
#include <random>

#include <gdal_priv.h>
#include <gmock/gmock.h>
#include <ogrsf_frmts.h>

#include "mapacc/report/json.hpp"
#include "mapacc/workflow/areas.hpp"
#include "mapacc/workflow/assess.hpp"
#include "mapacc/workflow/batch.hpp"
#include "mapacc/workflow/compare.hpp"
#include "mapacc/workflow/continuous.hpp"
#include "mapacc/workflow/sample.hpp"
#include "mapacc/workflow/scores.hpp"
#include "mapacc/workflow/tiles.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace mapacc::test {

// Rasters and features from memory, through the public API alone.
namespace {

using testing::ElementsAre;

constexpr int kWidth = 300, kHeight = 270;

template <class T>
RasterArray array_of(RasterInfo info, const std::vector<T>& pixels) {
  return {std::move(info), std::as_bytes(std::span(pixels))};
}

RasterInfo utm(const std::string& name, PixelType type, int width = kWidth, int height = kHeight) {
  return {name, width, height, type, {{}}, {{500000, 10, 0, 5000000, 0, -10}}, "EPSG:32633"};
}

template <class T>
std::vector<T> noise(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<T> pixels(std::size_t{kWidth} * kHeight);
  for (T& pixel : pixels) pixel = static_cast<T>(1 + random() % 5);
  return pixels;
}

template <class T>
void save(const RasterInfo& info, GDALDataType type, std::vector<T> pixels) {
  GDALAllRegister();
  const GDALDatasetUniquePtr file(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      info.name.c_str(), kWidth, kHeight, 1, type, nullptr));
  std::array<double, 6> transform = *info.transform;
  GDALSetGeoTransform(file.get(), transform.data());
  file->SetProjection(info.crs.c_str());
  GDALRasterBand& band = *file->GetRasterBand(1);
  type == GDT_Int64 ? band.SetNoDataValueAsInt64(static_cast<std::int64_t>(*info.nodata))
                    : band.SetNoDataValue(*info.nodata);
  ASSERT_EQ(band.RasterIO(GF_Write, 0, 0, kWidth, kHeight, pixels.data(), kWidth, kHeight, type, 0, 0),
            CE_None);
}

template <class T>
void expect_same_as_file(PixelType type, GDALDataType file_type) {
  const TempFolder folder;
  RasterInfo map = utm(folder.path("map.tif"), type), truth = utm(folder.path("truth.tif"), type);
  map.nodata = truth.nodata = 5;
  (*truth.transform)[0] += 35;
  const std::vector<T> mapped = noise<T>(1), labels = noise<T>(2);
  save(map, file_type, mapped);
  save(truth, file_type, labels);
  const Options options{.design = Design::kStratified};
  EXPECT_EQ(to_json(assess(array_of(map, mapped), array_of(truth, labels), options)),
            to_json(assess(map.name, truth.name, options)));
  EXPECT_EQ(to_json(mapped_areas(array_of(map, mapped))), to_json(mapped_areas(map.name)));
}

TEST(Memory, AnArrayGivesWhatItsGeoTiffGives) {
  expect_same_as_file<std::uint8_t>(PixelType::kUInt8, GDT_Byte);
  expect_same_as_file<std::int16_t>(PixelType::kInt16, GDT_Int16);
  expect_same_as_file<std::int64_t>(PixelType::kInt64, GDT_Int64);
  expect_same_as_file<float>(PixelType::kFloat32, GDT_Float32);
}

TEST(Memory, SignedBytesKeepTheirSign) {
  const MappedAreas areas =
      mapped_areas(array_of({.width = 3, .height = 1, .type = PixelType::kInt8, .nodata = -1},
                            std::vector<std::int8_t>{-1, -2, 7}));
  ASSERT_EQ(areas.classes.size(), 2);
  EXPECT_EQ(areas.classes[0].label, "-2");
}

const std::vector<std::uint8_t> kSquares{1, 1, 2, 2, 1, 1, 2, 1};

FeatureTable four_points() {
  return {.crs = "EPSG:32633",
          .fields = {{"class", std::vector<std::string>{"Oak", "ash", "ash", ""}},
                     {"year", std::vector<double>{1, 1, 2, 2}}},
          .points = {{500005, 4999995}, {500025, 4999995}, {500035, 4999985}, {500015, 4999985}}};
}

RasterArray squares() {
  RasterInfo info = utm("squares", PixelType::kUInt8, 4, 2);
  info.legend = {{1, {"oak"}}, {2, {"ash"}}};
  return array_of(info, kSquares);
}

TEST(Memory, PointsAreCountedFilteredAndAccountedFor) {
  const Assessment result = assess(squares(), four_points());
  EXPECT_THAT(result.sample.matrix.cells(), ElementsAre(1, 1, 0, 1));
  EXPECT_EQ(result.reference->excluded.at(Exclusion::kUnlabelled), 1);
  EXPECT_EQ(assess(squares(), four_points(), {.where = "year < 2"}).sample.overall_accuracy.value, 1);
}

TEST(Memory, PolygonsMayBeTextOrBinary) {
  OGRGeometry* right = nullptr;
  ASSERT_EQ(OGRGeometryFactory::createFromWkt("POLYGON((2 0,4 0,4 2,2 2,2 0))", nullptr, &right),
            OGRERR_NONE);
  const std::unique_ptr<OGRGeometry> owner(right);
  std::string wkb(right->WkbSize(), 0);
  right->exportToWkb(wkbNDR, reinterpret_cast<unsigned char*>(wkb.data()));
  const FeatureTable plots{.fields = {{"class", std::vector<double>{1, 2}}},
                           .geometries = {"POLYGON((0 0,2 0,2 2,0 2,0 0))", wkb}};
  EXPECT_THAT(assess(array_of({.width = 4, .height = 2}, kSquares), plots).sample.matrix.cells(),
              ElementsAre(4, 1, 0, 3));
}

TEST(Memory, EveryJobTakesIt) {
  const RasterArray map = squares();
  const std::vector<std::uint8_t> ones(8, 1);
  const RasterArray plain = array_of(map.info(), ones);
  EXPECT_EQ(compare_maps({map, plain}, four_points()).pairs[0].only_first_right, 1);
  EXPECT_EQ(assess_tiles({map}, four_points()).reference->used, 3);
  EXPECT_EQ(draw_sample(map, {.size = 8}).plan.strata[0].pixels, 5);
  EXPECT_EQ(assess_continuous(map, plain).sample.mae.value, 3.0 / 8);

  const FeatureTable rows{
      .fields = {{"map", std::vector<double>{1, 2, 2}}, {"reference", std::vector<double>{1, 2, 1}}}};
  EXPECT_THAT(assess_labels(rows).sample.matrix.cells(), ElementsAre(1, 0, 1, 1));
  RasterInfo two = utm("scores", PixelType::kFloat32, 2, 1);
  two.bands = {{"1"}, {"2"}};
  const std::vector<float> scores{0.75, 0.25, 0.25, 0.75};
  const std::vector<std::uint8_t> truth{1, 2};
  EXPECT_EQ(assess_scores(array_of(two, scores), array_of(utm("truth", PixelType::kUInt8, 2, 1), truth))
                .sample.brier.value,
            0.125);
}

TEST(Memory, MistakesAreNamed) {
  EXPECT_USAGE_ERROR(array_of(utm("short", PixelType::kInt16, 4, 2), kSquares),
                     "short: has 8 bytes of pixels, but its size, bands and type make 16");
  FeatureTable points = four_points();
  EXPECT_ERROR(assess(points, squares()), "features: has no polygon");
  points.points.pop_back();
  EXPECT_ERROR(assess(squares(), points), "has 4 values for 3 features");
  EXPECT_ERROR(assess(squares(),
                      FeatureTable{.fields = {{"class", std::vector<double>{1}}}, .geometries = {"circle"}}),
               "feature 0 is neither WKB nor WKT");
}

TEST(Library, ResumesABatch) {
  const TempFolder folder;
  RasterInfo map = utm(folder.path("map.tif"), PixelType::kUInt8);
  map.nodata = 0;
  save(map, GDT_Byte, noise<std::uint8_t>(1));
  const std::vector<BatchJob> jobs = batch_jobs(std::array{map.name}, map.name, {});
  const BatchOutputs outputs{.folder = folder.path("results"), .resume = true};
  EXPECT_EQ(run_batch(jobs, outputs).resumed, 0);
  EXPECT_EQ(run_batch(jobs, outputs).resumed, 1);
  save(map, GDT_Byte, noise<std::uint8_t>(2));
  EXPECT_EQ(run_batch(jobs, outputs).resumed, 0);
}

}  // namespace

}  // namespace mapacc::test
