#include "io/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>

#include "inferlap/decoder/error.hpp"

namespace inferlap::cli {

std::string ReadSmallFile(const std::string& path, std::size_t max_bytes) {
  std::ifstream opened;
  if (path != "-") opened.open(path, std::ios::binary);
  std::istream& file = path == "-" ? std::cin : opened;
  std::string text(max_bytes + 1, '\0');
  if (file.read(text.data(), static_cast<std::streamsize>(text.size()))) {
    throw Error(fmt::format("{} is too large. It may have at most {} bytes", path, max_bytes));
  }
  if (!file.eof()) throw Error(fmt::format("{}: cannot read: {}", path, std::strerror(errno)));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

std::string MakePrivateFolder() {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
  const char* wanted = std::getenv("TMPDIR");
  std::string parent = wanted != nullptr ? wanted : "";
  if (!parent.starts_with('/') || parent.find_first_not_of(kPlain) != std::string::npos) {
    parent = "/tmp";
  }
  std::string folder = parent + "/inferlap-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) {
    throw Error(fmt::format("cannot make a folder in {}: {}", parent, std::strerror(errno)));
  }
  return folder;
}

}  // namespace inferlap::cli
