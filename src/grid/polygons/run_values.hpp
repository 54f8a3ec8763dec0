#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace mapacc {

/// A value for each of some positions, kept by runs: a change costs the runs that it meets, however long.
class RunValues {
 public:
  void assign(std::size_t size, std::uint32_t value) {
    starts_.assign((size / kLongest + 1) * kLongest / 64 + 1, 0);
    if (values_.size() < 64 * starts_.size()) values_.resize(64 * starts_.size());
    for (std::size_t at = 0; at < 64 * starts_.size(); at += kLongest) {
      starts_[at / 64] = 1;
      values_[at] = value;
    }
  }

  /// Gives each run from `begin` up to `end` the value of `change(its begin, its end, its value)`. Runs of
  /// one value may follow each other.
  template <class Change>
  void update(std::size_t begin, std::size_t end, Change change) {
    start_run(begin);
    start_run(end);
    std::uint32_t before = begin % kLongest == 0 ? 0 : values_[start_of(begin - 1)];
    for (std::size_t at = begin; at < end;) {
      const std::size_t next = start_after(at);
      values_[at] = change(at, next, values_[at]);
      join(at, before);
      before = values_[at];
      at = next;
    }
    join(end, before);
  }

 private:
  static constexpr std::size_t kLongest = 512;  ///< A run starts at each multiple, which bounds every search.

  static std::uint64_t bit(std::size_t at) { return std::uint64_t{1} << (at % 64); }

  [[nodiscard]] std::size_t start_of(std::size_t at) const {
    std::size_t word = at / 64;
    std::uint64_t bits = starts_[word] & (2 * bit(at) - 1);
    while (bits == 0) bits = starts_[--word];
    return 64 * word + 63 - std::countl_zero(bits);
  }

  [[nodiscard]] std::size_t start_after(std::size_t at) const {
    std::size_t word = at / 64;
    std::uint64_t bits = starts_[word] & ~(2 * bit(at) - 1);
    while (bits == 0) bits = starts_[++word];
    return 64 * word + std::countr_zero(bits);
  }

  void start_run(std::size_t at) {
    values_[at] = values_[start_of(at)];
    starts_[at / 64] |= bit(at);
  }

  void join(std::size_t at, std::uint32_t before) {
    if (at % kLongest != 0 && values_[at] == before) starts_[at / 64] &= ~bit(at);
  }

  std::vector<std::uint64_t> starts_;  ///< A bit for each position.
  std::vector<std::uint32_t> values_;  ///< By position, where a run starts.
};

}  // namespace mapacc
