#include "grid/polygons/filler.hpp"

#include <numeric>

#include <gdal_alg.h>
#include <gdal_priv.h>
#include <gtest/gtest.h>
#include <ogr_geometry.h>

#include "drawing.hpp"
#include "grid/polygons/validity.hpp"
#include "instruction_sets.hpp"

namespace mapacc::test {
namespace {

const std::array<Grid, 4> kGrids{{{150, 90, {500000, 30, 0, 4000000, 0, -30}},
                                  {150, 90, {-3.5, 0.001, 0, 40, 0, 0.002}},
                                  {150, 90, {1000, 8, 3, 2000, 2, -9}},
                                  {150, 90, {1000, -5, 0, 2000, 0, -5}}}};

OGRMultiPolygon to_ogr(Shape shape) {
  OGRMultiPolygon parts;
  for (const Ring& ring : shape) {
    if (ring.outer) parts.addGeometryDirectly(new OGRPolygon);
    OGRLinearRing line;
    for (const Point point : ring.points()) line.addPoint(point.x, point.y);
    line.closeRings();
    parts.getGeometryRef(parts.getNumGeometries() - 1)->addRing(&line);
  }
  return parts;
}

std::vector<int> burnt_by_gdal(Shape shape, Grid grid) {
  GDALAllRegister();
  const GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", grid.width, grid.height, 1, GDT_Int32, nullptr));
  GDALSetGeoTransform(dataset.get(), grid.transform.data());
  OGRMultiPolygon parts = to_ogr(shape);
  OGRGeometryH handle = OGRGeometry::ToHandle(&parts);
  int band = 1;
  double value = 1;
  EXPECT_EQ(GDALRasterizeGeometries(dataset.get(), 1, &band, 1, &handle, nullptr, nullptr, &value, nullptr,
                                    nullptr, nullptr),
            CE_None);
  std::vector<int> pixels(grid.window().pixels());
  EXPECT_EQ(dataset->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, grid.width, grid.height, pixels.data(),
                                                grid.width, grid.height, GDT_Int32, 0, 0, nullptr),
            CE_None);
  return pixels;
}

// Stars with holes, in several parts that may overlap or leave the grid, and scribbles that cross themselves.
Shapes random_shape(std::mt19937& random, const Grid& grid) {
  std::vector<std::vector<Outline>> parts(1 + random() % 3);
  for (std::vector<Outline>& part : parts) {
    const Point centre{uniform(random, -20, grid.width + 20), uniform(random, -20, grid.height + 20)};
    const double radius = uniform(random, 0.5, 90);
    part.push_back(star(random, grid, centre, radius / 2, radius));
    if (random() % 2 == 0) part.push_back(star(random, grid, centre, radius / 8, radius / 3));
    if (random() % 5 == 0) std::ranges::shuffle(part[0], random);
  }
  Shapes shapes;
  add_shape(shapes, parts);
  return shapes;
}

int pixel_sum(const std::vector<int>& pixels) {
  return std::accumulate(pixels.begin(), pixels.end(), 0);
}

TEST(Filler, AgreesWithGdalOnRandomShapes) {
  std::mt19937 random(1);
  int burnt = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const Grid& grid = kGrids[trial % kGrids.size()];
    const Shapes shapes = random_shape(random, grid);
    const std::vector<int> expected = burnt_by_gdal(shapes[0], grid);
    const auto check = [&] { ASSERT_TRUE(filled(shapes, grid) == expected) << "trial " << trial; };
    trial % 7 == 0 ? for_each_instruction_set(check) : check();
    burnt += pixel_sum(expected);
  }
  EXPECT_GT(burnt, 400 * 1000);
}

TEST(Filler, GivesTheSamePixelsInAnyWindows) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 90; ++trial) {
    const Grid& grid = kGrids[trial % kGrids.size()];
    const auto rule = static_cast<PixelRule>(trial % 3);
    const Shapes shapes = random_shape(random, grid);
    const Cells windows(grid.window(), 5 + static_cast<int>(random() % 80),
                        1 + static_cast<int>(random() % 40));
    SpanFiller filler(grid, rule);
    std::vector<Span> spans;
    for (std::size_t i = 0; i < windows.size(); ++i) filler.fill(shapes[0], 0, windows[i], spans);
    std::vector<int> pixels;
    paint(spans, grid, pixels);
    ASSERT_TRUE(pixels == filled(shapes, grid, rule)) << "trial " << trial;
  }
}

TEST(Filler, NeighboursShareNoPixelAndLeaveNone) {
  // Triangles whose corners are pixel centres, so that every kind of tie occurs.
  std::mt19937 random(3);
  for (const Grid& grid : kGrids) {
    std::vector<std::vector<Point>> nodes(12);
    for (int row = 0; row < 12; ++row) {
      for (int column = 0; column < 18; ++column) {
        nodes[row].push_back(
            grid.to_world({column * 10 - 9.5 + random() % 3, row * 10 - 9.5 + random() % 3}));
      }
    }
    Shapes shapes;
    for (int row = 0; row < 11; ++row) {
      for (int column = 0; column < 17; ++column) {
        add_shape(shapes, {{{nodes[row][column], nodes[row][column + 1], nodes[row + 1][column]}}});
        add_shape(shapes, {{{nodes[row + 1][column + 1], nodes[row + 1][column], nodes[row][column + 1]}}});
      }
    }
    for_each_instruction_set(
        [&] { EXPECT_TRUE(filled(shapes, grid) == std::vector<int>(grid.window().pixels(), 1)); });
  }
}

TEST(Filler, InsideAndTouchedAgreeWithGeos) {
  std::mt19937 random(4);
  const Grid grid{24, 20};
  for (int trial = 0; trial < 8; ++trial) {
    const Point centre{uniform(random, 0, 24), uniform(random, 0, 20)};
    Shapes shapes;
    add_shape(shapes, {{star(random, grid, centre, 7, 14), star(random, grid, centre, 0.3, 4)}});
    const OGRMultiPolygon polygon = to_ogr(shapes[0]);
    const std::vector<int> inside = filled(shapes, grid, PixelRule::kInside);
    const std::vector<int> touched = filled(shapes, grid, PixelRule::kTouched);
    const Cells pixels(grid.window(), 1, 1);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      Shapes square;
      add_shape(square, {{rectangle(pixels[i].left, pixels[i].top, pixels[i].right, pixels[i].bottom)}});
      const OGRMultiPolygon pixel = to_ogr(square[0]);
      ASSERT_EQ(inside[i] == 1, polygon.Contains(&pixel) != 0) << trial << ", " << i;
      ASSERT_EQ(touched[i] == 1, polygon.Intersects(&pixel) != 0) << trial << ", " << i;
    }
  }
}

TEST(Filler, EdgesAlongPixelSidesTouchNothingBeyond) {
  const Grid grid{10, 10, {12, 0.1, 0, 48, 0, -0.1}};
  Shapes shapes;
  add_shape(shapes, {{rectangle(12.3, 47.9, 12.7, 47.4)}});
  for (const PixelRule rule : {PixelRule::kCentre, PixelRule::kInside, PixelRule::kTouched}) {
    EXPECT_EQ(pixel_sum(filled(shapes, grid, rule)), 4 * 5);
  }
}

TEST(Filler, SurvivesWildCoordinates) {
  const Grid grid{40, 30};
  for (const double far : {1e10, 1e18, 1e308}) {
    Shapes all;
    add_shape(all, {{rectangle(-far, -far, far, far)}});
    EXPECT_EQ(pixel_sum(filled(all, grid)), 40 * 30) << far;
    Shapes spike;
    add_shape(spike, {{{{10, 20}, {20, 20}, {15, -far}}}});
    EXPECT_EQ(pixel_sum(filled(spike, grid)), 10 * 20) << far;
  }
}

TEST(InteriorPoint, LiesInsideOrIsNoneWithoutArea) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 50; ++trial) {
    Shapes shapes;
    add_shape(shapes, {{star(random, {}, {0, 0}, 5, 10), star(random, {}, {0, 0}, 2, 4)}});
    const Point point = interior_point(shapes[0]).value();
    const OGRPoint probe(point.x, point.y);
    EXPECT_TRUE(to_ogr(shapes[0]).Contains(&probe));
  }
  Shapes flat;
  add_shape(flat, {{{{0, 0}, {1, 1}, {2, 2}}}});
  EXPECT_FALSE(interior_point(flat[0]));
}

TEST(Validity, NeverPassesWhatGeosRefuses) {
  const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
  std::mt19937 random(6);
  int passed = 0;
  int invalid = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    // On a coarse lattice, so that rings often touch themselves. Every other has a hole or a second part.
    const auto ring = [&](unsigned range) {
      Outline points(3 + random() % 3);
      const Point corner{1.0 * (random() % (10 - range)), 1.0 * (random() % (10 - range))};
      for (Point& point : points)
        point = {corner.x + 1.0 * (random() % range), corner.y + 1.0 * (random() % range)};
      return points;
    };
    Shapes shapes;
    if (trial % 4 == 1) add_shape(shapes, {{ring(9), ring(3)}});
    if (trial % 4 == 3) add_shape(shapes, {{ring(5)}, {ring(3)}});
    if (trial % 2 == 0) add_shape(shapes, {{ring(9)}});
    const bool valid = to_ogr(shapes[0]).IsValid() != 0;
    ASSERT_TRUE(valid || !is_plainly_valid(shapes[0])) << "trial " << trial;
    passed += static_cast<int>(is_plainly_valid(shapes[0]));
    invalid += static_cast<int>(!valid);
  }
  EXPECT_GT(passed, 300);
  EXPECT_GT(invalid, 300);
}

}  // namespace
}  // namespace mapacc::test
