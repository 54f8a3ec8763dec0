#include "mapacc/model/input.hpp"

#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "base/message.hpp"
#include "base/words.hpp"

namespace mapacc {

std::size_t bytes_per_pixel(PixelType type) {
  constexpr std::array<std::size_t, 10> kBytes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kBytes[static_cast<std::size_t>(type)];
}

std::size_t FeatureTable::Field::size() const {
  return std::visit([](const auto& column) { return column.size(); }, values);
}

std::string FeatureTable::Field::text(std::size_t row) const {
  const auto* numbers = std::get_if<std::vector<double>>(&values);
  if (numbers != nullptr && std::isnan((*numbers)[row])) return {};
  return std::visit([&](const auto& column) { return fmt::to_string(column[row]); }, values);
}

std::size_t FeatureTable::size() const {
  if (!points.empty() && !geometries.empty())
    fail("{}: has both points and geometries. Give one of them.", name);
  const std::size_t features =
      has_geometry() || fields.empty() ? points.size() + geometries.size() : fields[0].size();
  for (const Field& field : fields) {
    if (field.size() == features) continue;
    fail("{}: its field {} has {} values for {} features. Give one for each.", name, in_quotes(field.name),
         field.size(), features);
  }
  return features;
}

Input Input::joined(const InputList& inputs) {
  if (inputs.size() < 2) return inputs.empty() ? Input() : inputs[0];
  Input whole;
  for (const Input& input : inputs) std::ranges::copy(input.each(), std::back_inserter(whole.parts));
  for (const Input& part : whole.parts) whole.name += (whole.name.empty() ? "" : " + ") + part.name;
  return whole;
}

std::vector<Input> Input::each() const {
  return parts.empty() ? std::vector{*this} : parts;
}

std::string Input::key() const {
  std::string text = is_file() ? name : fmt::format("{}\n{}{}", name, fmt::ptr(raster), fmt::ptr(features));
  for (const Input& part : parts) text += '\n' + part.key();
  return text;
}

RasterArray::RasterArray(RasterInfo info, std::span<const std::byte> pixels)
    : RasterSource(std::move(info)), pixels_(pixels) {
  const RasterInfo& own = this->info();
  const std::size_t bytes = bytes_per_pixel(own.type) * own.bands.size() * own.width * own.height;
  if (pixels.size() == bytes) return;
  fail_usage("{}: has {} bytes of pixels, but its size, bands and type make {}. Correct its RasterInfo.",
             own.name, pixels.size(), bytes);
}

void RasterArray::read(int band, int left, int top, int width, int height, std::byte* pixels) const {
  const std::size_t bytes = bytes_per_pixel(info().type);
  for (int y = top; y < top + height; ++y, pixels += bytes * width) {
    const std::size_t row = static_cast<std::size_t>(band) * info().height + y;
    std::memcpy(pixels, &pixels_[(row * info().width + left) * bytes], bytes * width);
  }
}

}  // namespace mapacc
