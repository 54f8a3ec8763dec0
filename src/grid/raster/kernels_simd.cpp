#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "grid/raster/kernels.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/raster/kernels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mapacc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little);

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), (hn::MaxLanes(Tag()) + 7) / 8);  // A wider load would wait for the store.
  return bits;
}

// Sets bit i of `changes` where pixel i + 1 differs from pixel i. The last word reads into the plane's
// padding.
template <class T>
void mark_changes(const std::byte* data, std::size_t words, std::uint64_t* HWY_RESTRICT changes) {
  const T* pixels = reinterpret_cast<const T*>(data);
  const hn::CappedTag<T, 64> tag;
  for (std::size_t word = 0; word < words; ++word, pixels += 64) {
    std::uint64_t same = 0;
    for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
      same |= bits_of(tag, hn::Eq(hn::LoadU(tag, pixels + i), hn::LoadU(tag, pixels + i + 1))) << i;
    }
    changes[word] |= ~same;
  }
}

// For each byte, the positions of its set bits.
alignas(16) constexpr auto kSetBits = [] {
  std::array<std::array<std::uint16_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned bit = 0, count = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1U) != 0) table[byte][count++] = static_cast<std::uint16_t>(bit);
    }
  }
  return table;
}();

// Lists the set bits without a branch on them, so that speckle and noise cost no mispredictions.
std::size_t list_changes(std::span<const std::uint64_t> changes, std::uint16_t* HWY_RESTRICT starts) {
  const hn::CappedTag<std::uint16_t, 8> tag;
  auto base = hn::Set(tag, 1);
  std::uint16_t* next = starts;
  for (std::uint64_t bits : changes) {
    HWY_UNROLL(8)
    for (int i = 0; i < 8; ++i, bits >>= 8) {
      const auto byte = static_cast<std::uint8_t>(bits);
      for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(tag)) {
        hn::StoreU(hn::Add(base, hn::LoadU(tag, &kSetBits[byte][lane])), tag, next + lane);
      }
      next += hwy::PopCount(byte);
      base = hn::Add(base, hn::Set(tag, 8));
    }
  }
  return next - starts;
}

std::size_t run_starts(std::span<const Plane> planes, std::size_t pixels, std::uint16_t* starts) {
  const std::size_t pairs = pixels - 1;
  const std::size_t words = (pairs + 63) / 64;
  std::array<std::uint64_t, kStretch / 64> changes;
  std::memset(changes.data(), 0, words * sizeof(std::uint64_t));
  for (const Plane& plane : planes) {
    if (plane.pixel_bytes == 1) mark_changes<std::uint8_t>(plane.data, words, changes.data());
    if (plane.pixel_bytes == 2) mark_changes<std::uint16_t>(plane.data, words, changes.data());
    if (plane.pixel_bytes == 4) mark_changes<std::uint32_t>(plane.data, words, changes.data());
    if (plane.pixel_bytes == 8) mark_changes<std::uint64_t>(plane.data, words, changes.data());
  }
  if (pairs % 64 != 0) changes[words - 1] &= (std::uint64_t{1} << (pairs % 64)) - 1;
  starts[0] = 0;
  const std::size_t runs = 1 + list_changes({changes.data(), words}, starts + 1);
  starts[runs] = static_cast<std::uint16_t>(pixels);
  return runs;
}

void byte_counts(std::span<const std::byte> bytes, std::span<const std::uint8_t> values,
                 std::uint32_t* counts) {
  const auto* pixels = reinterpret_cast<const std::uint8_t*>(bytes.data());
  std::size_t done = 0;
  std::fill_n(counts, values.size(), 0);
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::uint8_t> tag;
  const hn::Repartition<std::uint64_t, decltype(tag)> wide;
  const std::size_t lanes = hn::Lanes(tag);
  // A lane counts to 255 at most. Four values share each load.
  while (const std::size_t length = std::min<std::size_t>((bytes.size() - done) / lanes, 255) * lanes) {
    for (std::size_t first = 0; first < values.size(); first += 4) {
      const auto value = [&](std::size_t i) { return values[std::min(first + i, values.size() - 1)]; };
      const auto a = hn::Set(tag, value(0)), b = hn::Set(tag, value(1));
      const auto c = hn::Set(tag, value(2)), d = hn::Set(tag, value(3));
      auto as = hn::Zero(tag), bs = as, cs = as, ds = as;
      for (std::size_t i = done; i < done + length; i += lanes) {
        const auto loaded = hn::LoadU(tag, pixels + i);
        as = hn::Sub(as, hn::VecFromMask(tag, hn::Eq(loaded, a)));
        bs = hn::Sub(bs, hn::VecFromMask(tag, hn::Eq(loaded, b)));
        cs = hn::Sub(cs, hn::VecFromMask(tag, hn::Eq(loaded, c)));
        ds = hn::Sub(ds, hn::VecFromMask(tag, hn::Eq(loaded, d)));
      }
      const auto low = hn::Or(hn::SumsOf8(as), hn::ShiftLeft<16>(hn::SumsOf8(bs)));
      const auto high = hn::Or(hn::ShiftLeft<32>(hn::SumsOf8(cs)), hn::ShiftLeft<48>(hn::SumsOf8(ds)));
      std::uint64_t sums = hn::GetLane(hn::SumOfLanes(wide, hn::Or(low, high)));
      for (std::size_t i = first; i < std::min(first + 4, values.size()); ++i, sums >>= 16)
        counts[i] += sums & 0xffff;
    }
    done += length;
  }
#endif
  for (std::size_t i = 0; i < values.size(); ++i)
    counts[i] += std::count(pixels + done, pixels + bytes.size(), values[i]);
}

template <class T>
bool narrow(const std::byte* data, std::size_t count, std::uint8_t* HWY_RESTRICT bytes) {
  const T* const pixels = reinterpret_cast<const T*>(data);
  T bits = pixels[0] | pixels[count / 2] | pixels[count - 1];
  if (bits > 255) return false;
  for (std::size_t i = 0; i < count; ++i) {
    bits |= pixels[i];
    bytes[i] = static_cast<std::uint8_t>(pixels[i]);
  }
  return bits <= 255;
}

bool narrowed(const Plane& plane, std::size_t pixels, std::byte* bytes) {
  auto* const to = reinterpret_cast<std::uint8_t*>(bytes);
  if (plane.pixel_bytes == 2) return narrow<std::uint16_t>(plane.data, pixels, to);
  if (plane.pixel_bytes == 4) return narrow<std::uint32_t>(plane.data, pixels, to);
  return narrow<std::uint64_t>(plane.data, pixels, to);
}

std::uint64_t common_bits(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second) {
  std::uint64_t bits = 0;
  for (std::size_t word = 0; word < first.size(); ++word) bits += hwy::PopCount(first[word] & second[word]);
  return bits;
}

void curve_offsets(const Curve& curve, std::size_t steps, std::size_t stride, double doubt,
                   std::uint32_t* offsets, std::vector<std::uint32_t>& doubtful) {
  const hn::CappedTag<double, 16> tag;
  const hn::Rebind<std::int32_t, decltype(tag)> narrow;
  // With the doubt added, a doubtful position is one just past a border.
  const auto x0 = hn::Set(tag, curve.start.x + doubt), y0 = hn::Set(tag, curve.start.y + doubt);
  const auto x1 = hn::Set(tag, curve.slope.x), y1 = hn::Set(tag, curve.slope.y);
  const auto x2 = hn::Set(tag, curve.bend.x), y2 = hn::Set(tag, curve.bend.y);
  const auto width = hn::Set(tag, static_cast<double>(stride));
  const auto limit = hn::Set(tag, 2 * doubt);
  auto step = hn::Iota(tag, 0);
  for (std::size_t i = 0; i < steps; i += hn::Lanes(tag)) {
    const auto x = hn::MulAdd(hn::MulAdd(x2, step, x1), step, x0);
    const auto y = hn::MulAdd(hn::MulAdd(y2, step, y1), step, y0);
    const auto column = hn::Floor(x);
    const auto row = hn::Floor(y);
    hn::StoreU(hn::DemoteTo(narrow, hn::MulAdd(row, width, column)), narrow,
               reinterpret_cast<std::int32_t*>(offsets + i));
    std::uint64_t near = bits_of(tag, hn::Le(hn::Min(hn::Sub(x, column), hn::Sub(y, row)), limit));
    for (; near != 0; near &= near - 1) [[unlikely]] {
      if (const std::size_t at = i + std::countr_zero(near); at < steps)
        doubtful.push_back(static_cast<std::uint32_t>(at));
    }
    step = hn::Add(step, hn::Set(tag, static_cast<double>(hn::Lanes(tag))));
  }
}

}  // namespace mapacc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapacc {

HWY_EXPORT(run_starts);
HWY_EXPORT(byte_counts);
HWY_EXPORT(narrowed);
HWY_EXPORT(common_bits);
HWY_EXPORT(curve_offsets);

std::size_t find_run_starts(std::span<const Plane> planes, std::size_t pixels, std::uint16_t* starts) {
  return HWY_DYNAMIC_DISPATCH(run_starts)(planes, pixels, starts);
}

void count_bytes(std::span<const std::byte> bytes, std::span<const std::uint8_t> values,
                 std::uint32_t* counts) {
  HWY_DYNAMIC_DISPATCH(byte_counts)(bytes, values, counts);
}

bool narrow_to_bytes(const Plane& plane, std::size_t pixels, std::byte* bytes) {
  return HWY_DYNAMIC_DISPATCH(narrowed)(plane, pixels, bytes);
}

std::uint64_t count_common_bits(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second) {
  return HWY_DYNAMIC_DISPATCH(common_bits)(first, second);
}

void follow_curve(const Curve& curve, std::size_t steps, std::size_t stride, double doubt,
                  std::uint32_t* offsets, std::vector<std::uint32_t>& doubtful) {
  HWY_DYNAMIC_DISPATCH(curve_offsets)(curve, steps, stride, doubt, offsets, doubtful);
}

}  // namespace mapacc
#endif
