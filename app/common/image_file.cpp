#include "app/common/image_file.h"

#include "core/base/error.h"

#include <QBuffer>
#include <QDir>
#include <QImage>
#include <QImageReader>

#include <cmath>
#include <format>

namespace oscilab {
namespace {

/// An image file whose header has been read and validated against maxImagePixelCount.
class ImageFileReader {
public:
    explicit ImageFileReader(const Path& path) : path_(path), file_(path), reader_(&file_, {})
    {
        openInputFile(path);
        QImageReader::setAllocationLimit(1024); // MiB: the pixel limit at 16 bits per channel
        reader_.setAutoTransform(true);
        size_ = reader_.size();
        if (size_.isEmpty())
            throw makeDecodeError();
        if (std::int64_t{size_.width()} * size_.height() > maxImagePixelCount)
            throw Error(std::format("\"{}\" is {} by {} pixels.", path.string(), size_.width(),
                                    size_.height()),
                        "The limit is 100 megapixels; downscale the image.");
        if (reader_.transformation().testFlag(QImageIOHandler::TransformationRotate90))
            size_.transpose();
    }

    onn::Grid getSize() const { return {size_.height(), size_.width()}; }

    QImage decodeImage()
    {
        QImage image = reader_.read();
        if (image.isNull())
            throw makeDecodeError();
        return image;
    }

private:
    Error makeDecodeError() const
    {
        return {std::format("\"{}\" is not a supported image, or is corrupt.", path_.string()),
                "Use a PNG, JPEG, WebP, TIFF, PGM or PBM file."};
    }

    Path path_;
    QFile file_;
    QImageReader reader_;
    QSize size_;
};

/// Rec. 601 luma over a white background.
std::uint8_t computeLuminanceOverWhite(QRgb pixel)
{
    const int luma = (299 * qRed(pixel) + 587 * qGreen(pixel) + 114 * qBlue(pixel) + 500) / 1000;
    return 255 - ((255 - luma) * qAlpha(pixel) + 127) / 255;
}

/// Converts one row at a time, to avoid a full copy of a large `image`, which must outlive the
/// result.
onn::RowReader makeRowReader(const QImage& image)
{
    return [&image](int rowIndex, std::span<std::uint8_t> row) {
        const QImage line =
            image.copy(0, rowIndex, image.width(), 1).convertToFormat(QImage::Format_ARGB32);
        const auto* pixels = reinterpret_cast<const QRgb*>(line.constBits());
        std::transform(pixels, pixels + row.size(), row.begin(), computeLuminanceOverWhite);
    };
}

} // namespace

bool isImageFile(const Path& path)
{
    const QFileInfo file(path);
    return QImageReader::supportedImageFormats().contains(file.suffix().toLower().toUtf8()) ||
           (file.isFile() && !QImageReader::imageFormat(file.filePath()).isEmpty());
}

std::vector<Path> listImageFiles(std::span<const Path> paths, std::vector<Path>* skippedFiles)
{
    std::vector<Path> files;
    for (const Path& path : paths) {
        if (!QFileInfo(path).isDir()) {
            files.push_back(path);
            continue;
        }
        const std::size_t previousCount = files.size();
        for (const QFileInfo& entry : QDir(path).entryInfoList(QDir::Files, QDir::Name))
            if (isImageFile(entry.filesystemFilePath()))
                files.push_back(entry.filesystemFilePath());
            else if (skippedFiles)
                skippedFiles->push_back(entry.filesystemFilePath());
        if (files.size() == previousCount)
            throw Error(std::format("The directory \"{}\" contains no images.", path.string()),
                        "Choose a directory of PNG, JPEG, WebP, TIFF, PGM or PBM files.");
    }
    return files;
}

onn::Grid readImageSize(const Path& path)
{
    return ImageFileReader(path).getSize();
}

onn::Grid chooseGridForImage(onn::Grid imageSize, onn::Grid requested)
{
    if (requested == onn::Grid{} && imageSize.getNeuronCount() <= onn::maximumNeurons)
        return imageSize;
    const double scale =
        requested.rowCount > 0 ? 1.0 * requested.rowCount / imageSize.rowCount
        : requested.columnCount > 0
            ? 1.0 * requested.columnCount / imageSize.columnCount
            : 1.0 * onn::maximumGridSide / std::max(imageSize.rowCount, imageSize.columnCount);
    const auto computeSideLength = [scale](int requestedLength, int pixels) {
        const double scaled =
            std::clamp<double>(std::round(scale * pixels), 1, onn::maximumGridSide);
        return requestedLength > 0 ? requestedLength : static_cast<int>(scaled);
    };
    return {computeSideLength(requested.rowCount, imageSize.rowCount),
            computeSideLength(requested.columnCount, imageSize.columnCount)};
}

onn::Phases convertImageToPhases(const QImage& image, onn::Grid grid)
{
    return onn::scaleToGrid({image.height(), image.width()}, grid, makeRowReader(image));
}

onn::Phases readImage(const Path& path, onn::Grid grid, const onn::ImageSettings& settings)
{
    const QImage image = ImageFileReader(path).decodeImage();
    const onn::Grid size{image.height(), image.width()};
    onn::Phases phases = onn::convertImage(size, grid, makeRowReader(image), settings);
    const auto isLikeFirst = [&](onn::Phase phase) {
        return onn::toPixel(phase) == onn::toPixel(phases[0]);
    };
    if (onn::separatesInk(size, grid, settings) && std::ranges::all_of(phases, isLikeFirst))
        throw Error(std::format("\"{}\" is blank on a grid of {} by {}.", path.string(),
                                grid.rowCount, grid.columnCount),
                    "Use a darker pen, crop the image to the drawing, or set the \"threshold\".");
    return phases;
}

void writeImage(const Path& path, onn::PhaseView phases, onn::Grid grid)
{
    QImage image(grid.columnCount, grid.rowCount, QImage::Format_Grayscale8);
    for (int r = 0; r < grid.rowCount; ++r)
        std::ranges::transform(phases.subspan(r * grid.columnCount, grid.columnCount),
                               image.scanLine(r), onn::toLuminance);
    QBuffer bytes;
    image.save(&bytes, "PNG");
    writeFile(path, bytes.data().toStdString());
}

} // namespace oscilab
