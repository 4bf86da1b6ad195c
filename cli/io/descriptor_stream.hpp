// An output stream onto a file descriptor, which throws when a write fails.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace inferlap::cli {

// Large output is compressed and written on a second thread while `write` goes on formatting.
void WriteToDescriptor(int fd, const std::string& name, bool compress,
                       const std::function<void(std::ostream&)>& write);

// Throws an Error that names the output and the cause in errno.
[[noreturn]] void FailToWrite(const std::string& name);

}  // namespace inferlap::cli
