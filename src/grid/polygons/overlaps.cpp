#include "grid/polygons/overlaps.hpp"

#include <algorithm>
#include <utility>

#include "base/message.hpp"

namespace mapacc {
namespace {

constexpr std::uint32_t kNoOwner = 0xffffffff;
constexpr std::uint32_t kDisputed = 0xfffffffe;
constexpr std::uint32_t kDisputeCounted = 0xfffffffd;

constexpr std::size_t kMaxDepth = 256;

}  // namespace

void OverlapResolver::resolve(const Window& window, std::vector<Span>& spans, std::vector<Link>& links) {
  window_ = window;
  if (spans.empty() || spans.front().by == spans.back().by || !mark_overlaps(spans)) return;
  take_contested(spans);
  choose_owners();

  const std::size_t old_links = links.size();
  for (const Span& span : contested_) split(span, links);
  const auto new_links = links.begin() + static_cast<std::ptrdiff_t>(old_links);
  std::sort(new_links, links.end());
  links.erase(std::unique(new_links, links.end()), links.end());

  // Kept together by claim, so that each polygon is tallied once for each.
  for (std::vector<Span>& pieces : by_claim_) {
    spans.insert(spans.end(), pieces.begin(), pieces.end());
    pieces.clear();
  }
}

bool OverlapResolver::mark_overlaps(std::span<const Span> spans) {
  once_.assign(window_.pixels() / 64 + 1, 0);
  twice_.assign(once_.size(), 0);
  std::uint64_t any = 0;
  for (const Span& span : spans) {
    const std::size_t first = offset(span.row, span.begin);
    for_each_word(first, first + (span.end - span.begin), [&](std::size_t word, std::uint64_t mask) {
      const std::uint64_t again = once_[word] & mask;
      once_[word] |= mask;
      if (again != 0) twice_[word] |= again;
      any |= again;
    });
  }
  return any != 0;
}

void OverlapResolver::take_contested(std::vector<Span>& spans) {
  contested_.clear();
  std::size_t pixels = 0;
  std::erase_if(spans, [&](const Span& span) {
    const std::size_t first = offset(span.row, span.begin);
    std::uint64_t hit = 0;
    for_each_word(first, first + (span.end - span.begin),
                  [&](std::size_t word, std::uint64_t mask) { hit |= twice_[word] & mask; });
    if (hit == 0) return false;
    contested_.push_back(span);
    pixels += span.end - span.begin;
    return true;
  });
  if (pixels > kMaxDepth * std::max<std::size_t>(window_.pixels(), 1 << 18)) {
    fail(
        "polygons lie more than {} deep around row {}, column {} of the map. Remove the duplicates, or "
        "dissolve the polygons by class.",
        kMaxDepth, window_.top, window_.left);
  }
}

void OverlapResolver::choose_owners() {
  owners_.assign(window_.pixels(), kNoOwner);
  for (const Span& span : contested_) {
    const std::uint32_t shape = span.by.shape;
    const std::size_t first = offset(span.row, span.begin);
    owners_.update(first, first + (span.end - span.begin),
                   [&](std::size_t, std::size_t, std::uint32_t owner) {
                     if (owner == kNoOwner) return shape;
                     if (owner == kDisputed || groups_[owner] != groups_[shape]) return kDisputed;
                     return ranks_[shape] < ranks_[owner] ? shape : owner;
                   });
  }
}

void OverlapResolver::split(const Span& span, std::vector<Link>& links) {
  const std::uint32_t shape = span.by.shape;
  const std::size_t first = offset(span.row, span.begin);
  const auto column = [&](std::size_t at) { return span.begin + static_cast<int>(at - first); };
  std::uint32_t previous = kNoOwner;
  owners_.update(first, first + (span.end - span.begin),
                 [&](std::size_t begin, std::size_t end, std::uint32_t owner) {
                   const Claim claim = owner == shape             ? Claim::kOwn
                                       : owner == kDisputed       ? Claim::kConflict
                                       : owner == kDisputeCounted ? Claim::kConflictAgain
                                                                  : Claim::kShared;
                   if (claim == Claim::kShared && (links.empty() || links.back() != Link{owner, shape}))
                     links.push_back({owner, shape});
                   std::vector<Span>& pieces = by_claim_[static_cast<std::size_t>(claim)];
                   if (std::exchange(previous, owner) != owner)
                     pieces.push_back({span.row, column(begin), 0, {shape, claim}});
                   pieces.back().end = column(end);
                   return owner == kDisputed ? kDisputeCounted : owner;
                 });
}

}  // namespace mapacc
