#include "html/page.hpp"

#include <sstream>

#include "text/short_names.hpp"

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

ShortForms::ShortForms(std::span<const std::string> names) : forms_(names.size()) {
  // For a table's cell, a graph's node, and a narrow window.
  for (const std::size_t width : {44, 26, 18}) {
    std::vector<std::string> shortened = ShortNames(names, width);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string& longer = forms_[i].empty() ? names[i] : forms_[i].back();
      if (shortened[i] != longer) forms_[i].push_back(std::move(shortened[i]));
    }
  }
}

void ShortForms::Write(JsonWriter& json, std::size_t position) const {
  if (!forms_[position].empty()) json.List("short", forms_[position]);
}

void PackedNumbers::Add(std::int64_t number) {
  // Printable ASCII that needs no escape here. The first 64 say that more of the number follows.
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
      " !#$%&'()*,-.:;=>?@[]^_`{|}~";
  constexpr std::uint64_t kBase = 64;
  const std::uint64_t doubled = static_cast<std::uint64_t>(number) << 1;
  std::uint64_t rest = number < 0 ? ~doubled : doubled;
  for (; rest >= kDigits.size() - kBase; rest /= kBase) text_.push_back(kDigits[rest % kBase]);
  text_.push_back(kDigits[kBase + rest]);
}

}  // namespace inferlap::html
