// The path under which this header was first released.
#pragma once

#include "inferlap/decoder/armnn/records.hpp"
