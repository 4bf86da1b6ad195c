// Words the error for an input that no format recognises.
#pragma once

#include <string>

#include "inferlap/decoder/input.hpp"

namespace inferlap {

// What the input seems to be, where its first bytes tell. The words follow its name.
std::string RecogniseOtherKind(const Input& input);

// What the input is not, and a list of what is read. `what` may be empty.
std::string Refusal(const Input& input, std::string what);

// Whether inferlap wrote the file that begins so.
bool IsOwnOutput(std::string_view head);

}  // namespace inferlap
