#include "html/page.hpp"

#include <algorithm>
#include <sstream>

namespace inferlap::html {

void WritePage(const std::function<void(JsonWriter&)>& write_fields, std::ostream& out) {
  std::ostringstream document;
  Buffer document_buffer(document);
  JsonWriter json(document_buffer, 0);
  json.BeginObject();
  write_fields(json);
  json.EndObject();
  document_buffer.Flush();

  constexpr std::string_view kMarker = "@DATA@";
  const std::string_view page = Template();
  const std::size_t marker = page.find(kMarker);
  Buffer buffer(out);
  buffer << page.substr(0, marker);
  // A '<' can only be inside a string. Escaped, no name can end the script element around it.
  std::string_view data = document.view();
  for (std::size_t at = data.find('<'); at != std::string_view::npos; at = data.find('<')) {
    buffer << data.substr(0, at) << "\\u003c";
    data.remove_prefix(at + 1);
  }
  buffer << data << page.substr(marker + kMarker.size());
  buffer.Flush();
}

void PackedNumbers::Add(std::int64_t number) {
  const std::uint64_t doubled = static_cast<std::uint64_t>(number) << 1;
  std::uint64_t rest = number < 0 ? ~doubled : doubled;
  for (; rest >= 0x80; rest >>= 7) bytes_.push_back(static_cast<char>(rest | 0x80));
  bytes_.push_back(static_cast<char>(rest));
}

std::string PackedNumbers::ToBase64() const {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve((bytes_.size() + 2) / 3 * 4);
  for (std::size_t at = 0; at < bytes_.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes_.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      group = group << 8 | (i < count ? static_cast<unsigned char>(bytes_[at + i]) : 0U);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text.push_back(i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=');
    }
  }
  return text;
}

}  // namespace inferlap::html
