// Where a timeline writer's bytes go.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>

namespace inferlap::writer {

// Receives whole packets, in order, on the writer's own thread. It may block for as long as it
// needs, and throws to report a failure. It must not call the writer.
using Sink = std::function<void(std::span<const std::byte>)>;

// Creates or empties the file. Throws Error, with the path and the cause, if it cannot.
Sink FileSink(const std::string& path);
// The stream must outlive the writer.
Sink StreamSink(std::ostream& out);

}  // namespace inferlap::writer
