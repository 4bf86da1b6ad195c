// What the input stage must know of captures: a terminal may have translated their newlines.
#pragma once

#include "inferlap/decoder/bytes.hpp"

namespace inferlap {

bool IsTranslatedCapture(Bytes head);

}  // namespace inferlap
