#pragma once

#include "core/io/files.h"
#include "core/onn/image_conversion.h"
#include "core/onn/network.h"

class QImage;

/// Conversion between images and grids of phases. Requires no display or application object.
namespace oscilab {

constexpr std::int64_t maxImagePixelCount = 100'000'000;

/// Whether the extension of `path`, or else its file signature, is that of a supported image
/// format.
bool isImageFile(const Path& path);

/// Returns `paths` with each directory replaced by the images in it, sorted by name. The other
/// files there are appended to `skippedFiles`.
std::vector<Path> listImageFiles(std::span<const Path> paths,
                                 std::vector<Path>* skippedFiles = nullptr);

/// The image's height and width, after applying its orientation metadata.
onn::Grid readImageSize(const Path& path);

/// Returns `imageSize` if it is within the neuron limit, or else the largest grid with the same
/// aspect ratio. Non-zero dimensions in `requested` take precedence.
onn::Grid chooseGridForImage(onn::Grid imageSize, onn::Grid requested = {});

/// Resamples `image` to `grid` by area averaging. Transparent pixels are composited over white.
onn::Phases convertImageToPhases(const QImage& image, onn::Grid grid);

/// Reads PNG, JPEG, PGM, PBM or any other format that Qt supports, detected from the content and
/// not the extension. Throws an Error if the conversion finds no ink.
onn::Phases readImage(const Path& path, onn::Grid grid, const onn::ImageSettings& settings = {});

/// Writes a greyscale PNG with one pixel for each neuron.
void writeImage(const Path& path, onn::PhaseView phases, onn::Grid grid);

} // namespace oscilab
