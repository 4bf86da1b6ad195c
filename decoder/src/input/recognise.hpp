// Tells what an input is from its first bytes, never from its name.
#pragma once

#include <cstdint>
#include <string_view>

#include "inferlap/decoder/armnn/capture_reader.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::input {

enum class Content : std::uint8_t { kGzip, kZstd, kTranslatedCapture, kCapture, kText };

// Throws a Refusal if it is none of these.
Content Recognise(Bytes head, std::string_view name);

// An error that says what the input is instead, and how to get one that can be read.
Error Refusal(std::string_view name, std::string_view predicate);

}  // namespace inferlap::input
