// Reads a small JSON document as a series of objects, so that a document that is cut off still
// gives its complete objects.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap::tables {

struct JsonObject {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  std::string parent;  // The key under which it stands, or the array that holds it.
  // Its strings and numbers, both as text: some writers quote their numbers. A string that stands
  // in an array counts as an object, with the empty key.
  std::map<std::string, std::string, std::less<>> members;

  [[nodiscard]] bool Has(std::string_view key) const { return members.contains(key); }
  // Empty if it is absent.
  [[nodiscard]] std::string_view operator[](std::string_view key) const {
    const auto found = members.find(key);
    return found == members.end() ? std::string_view() : found->second;
  }
};

// Shows each object as it closes. Returns why the document ended early, if it did.
std::optional<Diagnostic> ReadJsonObjects(std::string_view json, const Limits& limits,
                                          const std::function<void(const JsonObject&)>& take);

// The first key of a document that begins with `opening`, which is "{" or "[{". For any other
// document it is empty.
std::string_view FirstJsonKey(std::string_view head, std::string_view opening);

}  // namespace inferlap::tables
