#include "inferlap/model/text_pool.hpp"

namespace inferlap {

TextPool::TextPool(const TextPool& other) {
  for (const std::string& text : other.texts_) Intern(text);
}

TextPool& TextPool::operator=(TextPool other) noexcept {
  texts_.swap(other.texts_);
  ids_.swap(other.ids_);
  return *this;
}

TextId TextPool::Intern(std::string_view text) {
  if (const auto found = ids_.find(text); found != ids_.end()) return found->second;
  const TextId id(texts_.size());
  ids_.emplace(texts_.emplace_back(text), id);
  return id;
}

}  // namespace inferlap
