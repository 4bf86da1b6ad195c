// Keeps each distinct text once, behind a 32-bit id.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "inferlap/model/table.hpp"

namespace inferlap {

class TextPool;
using TextId = Id<TextPool>;

class TextPool {
 public:
  TextPool() = default;
  TextPool(const TextPool& other);
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a std::deque allocates.
  TextPool(TextPool&&) = default;
  TextPool& operator=(TextPool other) noexcept;
  ~TextPool() = default;

  TextId Intern(std::string_view text);

  // Empty for none. Valid as long as the pool.
  std::string_view operator[](TextId id) const {
    return id ? std::string_view(texts_[id.index]) : std::string_view();
  }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, TextId> ids_;
};

}  // namespace inferlap
