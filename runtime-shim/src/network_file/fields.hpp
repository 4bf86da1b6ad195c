// The members of a JSON object, read with checks. A wrong value is refused with its key.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "refuse.hpp"

namespace inferlap::runtime {

// Where `name` is among `choices`, in either case. `what` names the value if it is not.
std::size_t FindChoice(std::string_view name, std::span<const std::string_view> choices,
                       std::string_view what);

class Fields {
 public:
  struct Range {
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
  };

  // The text is UTF-8, or UTF-16 with a byte order mark. It may hold comments.
  static Fields Parse(std::string_view text);

  // Each gives nothing if the key is absent. Keys must be literals.
  std::optional<bool> Flag(std::string_view key);
  std::optional<std::string> Text(std::string_view key);
  std::optional<float> Number(std::string_view key);
  std::optional<std::int64_t> Integer(std::string_view key, Range range);
  std::optional<std::size_t> Choice(std::string_view key,
                                    std::span<const std::string_view> choices);
  std::optional<Fields> Object(std::string_view key);
  // A single value stands for a list of one.
  std::optional<std::vector<std::string>> Texts(std::string_view key);
  std::optional<std::vector<float>> Numbers(std::string_view key);
  std::optional<std::vector<std::int64_t>> Integers(std::string_view key, Range range);
  std::optional<std::vector<Fields>> Objects(std::string_view key);

  [[nodiscard]] bool IsText(std::string_view key) const;

  // Refuses a key that nothing has asked for, so that a misspelt one cannot pass for absent.
  void RefuseOtherKeys() const;

 private:
  using Value = std::shared_ptr<const nlohmann::json>;  // It keeps its document alive.

  explicit Fields(Value object) : object_(std::move(object)) {}
  const nlohmann::json* Find(std::string_view key);
  [[nodiscard]] Fields Child(const nlohmann::json& value, std::string_view key) const;

  Value object_;
  std::vector<std::string_view> asked_;
};

template <typename T>
T Required(std::optional<T> value, std::string_view key) {
  if (!value) Refuse("\"{}\" is missing", key);
  return std::move(*value);
}

}  // namespace inferlap::runtime
