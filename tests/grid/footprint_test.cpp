#include "grid/polygons/footprint.hpp"

#include <map>
#include <set>
#include <tuple>

#include <gtest/gtest.h>

#include "drawing.hpp"
#include "grid/polygons/longitudes.hpp"
#include "mapacc/model/error.hpp"

namespace mapacc::test {
namespace {

struct Claims {
  std::map<std::pair<std::uint32_t, Claim>, std::vector<int>> pixels;
  std::set<Link> links;
};

Claims claims_of(const Footprint& footprint, const Grid& grid, const Partition& partition) {
  Claims claims;
  Footprint::Cursor cursor(footprint);
  for (std::size_t region = 0; region < partition.regions.size(); ++region) {
    const RegionSpans& spans = cursor.spans(region);
    claims.links.insert(spans.links.begin(), spans.links.end());
    const Cells chunks = partition.chunks(region);
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
      for (const Span& span : spans.chunks[chunk]) {
        EXPECT_TRUE(chunks[chunk].holds({span.begin, span.row, span.end, span.row + 1}));
        // Which of the polygons counts a conflict is left open.
        const Claim claim = span.by.claim == Claim::kConflictAgain ? Claim::kConflict : span.by.claim;
        paint({&span, 1}, grid, claims.pixels[{span.by.shape + 0U, claim}]);
        if (span.by.claim == Claim::kConflict) paint({&span, 1}, grid, claims.pixels[{999, claim}]);
      }
    }
  }
  return claims;
}

Claims claims_pixel_by_pixel(const Shapes& shapes, const Grid& grid, const FootprintRules& rules) {
  std::vector<std::vector<std::uint32_t>> over(grid.window().pixels());
  for (std::uint32_t i = 0; i < shapes.size(); ++i) {
    Shapes one;
    one.add_rings(shapes[i]);
    one.end_shape();
    const std::vector<int> pixels = filled(one, grid);
    for (std::size_t p = 0; p < pixels.size(); ++p) {
      if (pixels[p] != 0) over[p].push_back(i);
    }
  }
  Claims claims;
  for (std::size_t p = 0; p < over.size(); ++p) {
    if (over[p].empty()) continue;
    const auto mark = [&](std::uint32_t shape, Claim claim) {
      claims.pixels[{shape, claim}].resize(over.size());
      claims.pixels[{shape, claim}][p] = 1;
    };
    const std::uint32_t owner =
        std::ranges::min(over[p], {}, [&](std::uint32_t i) { return rules.ranks[i]; });
    const bool conflict =
        std::ranges::any_of(over[p], [&](std::uint32_t i) { return rules.groups[i] != rules.groups[owner]; });
    if (conflict) mark(999, Claim::kConflict);
    for (const std::uint32_t shape : over[p]) {
      mark(shape, conflict ? Claim::kConflict : shape == owner ? Claim::kOwn : Claim::kShared);
      if (!conflict && shape != owner) claims.links.insert({owner, shape});
    }
  }
  return claims;
}

TEST(Footprint, ResolvesOverlapsAsPixelByPixel) {
  std::mt19937 random(7);
  const Grid grid{90, 300};
  for (int trial = 0; trial < 6; ++trial) {
    Shapes shapes;
    FootprintRules rules;
    for (std::uint32_t i = 0; i < 14; ++i) {
      add_shape(shapes, {{star(random, grid, {uniform(random, 0, 90), uniform(random, 150, 300)}, 10, 35)}});
      rules.groups.push_back(random() % 2);
      rules.ranks.push_back(i * 5 % 14);
    }
    const Claims expected = claims_pixel_by_pixel(shapes, grid, rules);
    ASSERT_FALSE(expected.links.empty());
    const Partition partition(grid.window(), 16 << (trial % 4), 16);
    Footprint footprint(std::move(shapes), grid, partition, rules, 2);
    if (trial % 2 == 0) footprint.keep_spans(1 << 20, 2);
    const Claims found = claims_of(footprint, grid, partition);
    EXPECT_TRUE(found.pixels == expected.pixels) << "trial " << trial;
    EXPECT_TRUE(found.links == expected.links) << "trial " << trial;
  }
}

using Pixels = std::vector<std::tuple<std::uint32_t, int, int>>;

void add_pixels(std::span<const Span> spans, Pixels& pixels) {
  for (const Span& span : spans) {
    for (int x = span.begin; x < span.end; ++x) pixels.emplace_back(span.by.shape + 0U, span.row, x);
  }
}

/// Mostly specks, whose spans are packed; among them slivers of about the longest side that can be, shapes of
/// several parts, and shapes off the grid.
Shapes mixed_shapes(std::mt19937& random, const Grid& grid) {
  Shapes shapes;
  for (int i = 0; i < 2500; ++i) {
    const Point at{uniform(random, -10, grid.width + 10), uniform(random, -10, grid.height + 10)};
    const double length = uniform(random, 252, 257);
    std::vector<std::vector<Outline>> parts{{star(random, grid, at, 0.1, i % 3 == 0 ? 0.6 : 4)}};
    if (i % 7 == 0) parts.push_back({star(random, grid, {at.x + 5, at.y}, 1, 2)});
    if (i % 50 == 1) parts.push_back({star(random, grid, {at.x + length - 4, at.y}, 1, 2)});
    if (i % 50 == 2) parts.resize(8, {star(random, grid, {at.x, at.y + length - 4}, 1, 2)});
    add_shape(shapes, parts);
  }
  return shapes;
}

TEST(Footprint, GivesEachShapeThePixelsThatItTakesAlone) {
  std::mt19937 random(11);
  const Grid grid{400, 600, {500, 2, 0.1, 900, -0.2, -2}};
  for (const PixelRule rule : {PixelRule::kCentre, PixelRule::kTouched, PixelRule::kInside}) {
    Shapes shapes = mixed_shapes(random, grid);
    std::vector<Span> alone;
    SpanFiller filler(grid, rule);
    for (std::uint32_t i = 0; i < shapes.size(); ++i) filler.fill(shapes[i], i, grid.window(), alone);
    Pixels expected, found;
    add_pixels(alone, expected);

    const Partition partition(grid.window(), 64, 64, 64);
    const Footprint footprint(std::move(shapes), grid, partition, {rule}, 2);
    Footprint::Cursor cursor(footprint);
    for (std::size_t region = 0; region < partition.regions.size(); ++region) {
      for (const std::vector<Span>& spans : cursor.spans(region).chunks) add_pixels(spans, found);
    }
    std::ranges::sort(found);
    ASSERT_GT(expected.size(), 1000U);
    EXPECT_TRUE(found == expected);
  }
}

TEST(Shapes, KeepTheVerticesOfThoseThatAreNotCleared) {
  std::mt19937 random(5);
  for (const std::size_t kept_one_in : {1, 2, 40, 10'000}) {
    Shapes shapes = mixed_shapes(random, {});
    shapes.add_ring(5000, true);
    shapes.discard_rings();
    shapes.end_shape();
    shapes.append(mixed_shapes(random, {}));
    const Shapes before = shapes.clone();
    const auto is_whole = [&](std::size_t i) {
      return std::ranges::equal(shapes[i], before[i], [](const Ring& a, const Ring& b) {
        return std::ranges::equal(a.points(), b.points());
      });
    };
    std::size_t done = 0;
    shapes.use_up([&](std::size_t end) {
      for (; done < end; ++done) {
        ASSERT_TRUE(is_whole(done));
        if (done % kept_one_in != 0) shapes.clear(done);
      }
    });
    ASSERT_EQ(done, before.size());
    for (std::size_t i = 0; i < done; i += kept_one_in) ASSERT_TRUE(is_whole(i)) << i;
  }
}

TEST(Footprint, PlacesEachKindOfShape) {
  const Grid grid{10, 10};
  Shapes shapes;
  add_shape(shapes, {{{{3, 4}}}});
  add_shape(shapes, {{{{10, 4}}}});
  add_shape(shapes, {{rectangle(1, 1, 2, 2)}});
  add_shape(shapes, {{rectangle(5.6, 5.6, 5.9, 5.9)}});
  add_shape(shapes, {{{{1, 8}, {2, 8}, {3, 8}}}});
  add_shape(shapes, {{rectangle(9.7, 1, 14, 3)}});  // Its centres all lie beyond the grid: it is not small.
  const Partition partition(grid.window(), 10, 1);
  const Footprint footprint(std::move(shapes), grid, partition, {.small_polygons_as_points = true}, 1);
  using enum Placement;
  EXPECT_EQ(footprint.placements(),
            (std::vector{kPoint, kOffGrid, kPolygon, kSmallPolygon, kNoArea, kPolygon}));
  const Claims claims = claims_of(footprint, grid, partition);
  EXPECT_EQ(claims.pixels.size(), 3U);
  EXPECT_EQ(claims.pixels.at({0, Claim::kOwn})[4 * 10 + 3], 1);  // A corner falls right and below.
  EXPECT_EQ(claims.pixels.at({3, Claim::kOwn})[5 * 10 + 5], 1);
}

TEST(Footprint, RefusesEndlessOverlaps) {
  const Grid grid{2048, 256};
  Shapes shapes;
  for (int i = 0; i < 300; ++i) add_shape(shapes, {{rectangle(0, 0, 2048, 256)}});
  const std::vector<std::uint32_t> zeros(300);
  const Footprint footprint(std::move(shapes), grid, Partition(grid.window(), 2048, 256),
                            {.groups = zeros, .ranks = zeros}, 1);
  EXPECT_THROW(Footprint::Cursor(footprint).spans(0), Error);
}

TEST(Longitudes, WrapOntoTheGrid) {
  const auto columns = [](const Outline& ring, double west) {
    const Grid grid{360, 1, {west, 1, 0, 1, 0, -1}};
    Shapes shapes;
    add_shape(shapes, {{ring}});
    const std::vector<int> pixels = filled(wrap_longitudes(std::move(shapes), grid.extent()), grid);
    std::vector<int> taken;
    for (int x = 0; x < 360; ++x) {
      if (pixels[x] != 0) taken.push_back(x);
    }
    return taken;
  };
  EXPECT_EQ(columns(rectangle(-2, 0, 1, 1), 0), (std::vector{0, 358, 359}));
  EXPECT_EQ(columns(rectangle(179, 0, -178, 1), -180), (std::vector{0, 1, 359}));
  EXPECT_EQ(columns(rectangle(179, 0, -178, 1), 0), (std::vector{179, 180, 181}));
  EXPECT_EQ(columns(rectangle(-180, 0, 180, 1), 0).size(), 360U);
  EXPECT_EQ(columns(rectangle(-170, -60, 170, 60), -180).size(), 340U);
}

}  // namespace
}  // namespace mapacc::test
