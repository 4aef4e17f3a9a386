#pragma once

#include "core/audio/audio_buffer.h"
#include "core/io/files.h"

namespace oscilab {

/// Writes 32-bit float samples, so there is no clipping or quantisation.
void writeWav(const Path& path, const AudioBuffer& audio);

} // namespace oscilab
