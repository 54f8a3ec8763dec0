#include <array>
#include <bit>
#include <cstring>

#include "grid/run_starts.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/run_starts_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef MAPACC_RUN_STARTS_TABLE
#define MAPACC_RUN_STARTS_TABLE
namespace mapacc {
namespace {

static_assert(std::endian::native == std::endian::little);

struct SetBits {
  alignas(16) std::array<std::array<std::uint16_t, 8>, 256> positions{};
  std::array<std::uint8_t, 256> counts{};
};

constexpr SetBits kSetBits = [] {
  SetBits table;
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (std::uint16_t bit = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1U) != 0) table.positions[byte][table.counts[byte]++] = bit;
    }
  }
  return table;
}();

}  // namespace
}  // namespace mapacc
#endif

HWY_BEFORE_NAMESPACE();
namespace mapacc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Sets bit i of `changes` where pixel i + 1 differs from pixel i, for `pairs` such pairs.
template <class T>
void mark_changes(const std::byte* data, std::size_t pairs, std::uint64_t* HWY_RESTRICT changes) {
  const T* pixels = reinterpret_cast<const T*>(data);
  const hn::CappedTag<T, 64> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t word = 0;
  // The padding of planes allows a last, partial vector.
  for (std::size_t first = 0; first < pairs; first += 64, ++word) {
    std::uint64_t same = 0;
    for (std::size_t i = 0; i < 64 && first + i < pairs; i += lanes) {
      const T* at = pixels + first + i;
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, at), hn::LoadU(tag, at + 1)), bytes.data());
      same |= std::bit_cast<std::uint64_t>(bytes) << i;
    }
    changes[word] |= ~same;
  }
  if (pairs % 64 != 0) changes[word - 1] &= (std::uint64_t{1} << (pairs % 64)) - 1;
}

// Lists the set bits without a branch on them, so that speckle and noise cost no mispredictions.
std::size_t list_changes(const std::uint64_t* changes, std::size_t words,
                         std::uint16_t* HWY_RESTRICT starts) {
  const hn::CappedTag<std::uint16_t, 8> tag;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(changes);
  auto base = hn::Set(tag, 1);
  std::size_t count = 0;
  for (std::size_t word = 0; word < words; ++word) {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < 8; ++i) {
      const std::uint8_t byte = bytes[word * 8 + i];
      for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(tag)) {
        hn::StoreU(hn::Add(base, hn::LoadU(tag, &kSetBits.positions[byte][lane])), tag,
                   starts + count + lane);
      }
      count += kSetBits.counts[byte];
      base = hn::Add(base, hn::Set(tag, 8));
    }
  }
  return count;
}

std::size_t run_starts(std::span<const Plane> planes, std::size_t pixels, std::uint16_t* starts) {
  const std::size_t pairs = pixels - 1;
  const std::size_t words = (pairs + 63) / 64;
  std::array<std::uint64_t, kStretch / 64> changes;
  std::memset(changes.data(), 0, words * sizeof(std::uint64_t));
  for (const Plane& plane : planes) {
    if (plane.pixel_bytes == 1) mark_changes<std::uint8_t>(plane.data, pairs, changes.data());
    if (plane.pixel_bytes == 2) mark_changes<std::uint16_t>(plane.data, pairs, changes.data());
    if (plane.pixel_bytes == 4) mark_changes<std::uint32_t>(plane.data, pairs, changes.data());
    if (plane.pixel_bytes == 8) mark_changes<std::uint64_t>(plane.data, pairs, changes.data());
  }
  starts[0] = 0;
  const std::size_t runs = 1 + list_changes(changes.data(), words, starts + 1);
  starts[runs] = static_cast<std::uint16_t>(pixels);
  return runs;
}

}  // namespace mapacc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mapacc {

HWY_EXPORT(run_starts);

std::size_t find_run_starts(std::span<const Plane> planes, std::size_t pixels, std::uint16_t* starts) {
  return HWY_DYNAMIC_DISPATCH(run_starts)(planes, pixels, starts);
}

}  // namespace mapacc
#endif
