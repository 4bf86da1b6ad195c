// Words the error for an input that no format recognises.
#pragma once

#include <string>

#include "inferlap/decoder/input.hpp"

namespace inferlap {

// What the input seems to be, where its first bytes tell. The words follow its name.
std::string RecogniseOtherKind(const Input& input);

// Says what the input is, and lists the profiles that inferlap reads. If `what` is empty, the input
// is described by its first bytes.
std::string Refusal(const Input& input, std::string what);

// Whether inferlap wrote the file that begins with this text.
bool IsOwnOutput(std::string_view head);

}  // namespace inferlap
