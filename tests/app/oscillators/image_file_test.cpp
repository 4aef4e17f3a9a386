#include "app/common/image_file.h"
#include "tests/support/testing.h"

#include <QImage>

namespace oscilab::testing {
namespace {

/// Four columns of `scale` pixels: black, white, white, black.
QImage makeStripedImage(int scale, QImage::Format format)
{
    QImage image(4 * scale, 2 * scale, QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            image.setPixelColor(x, y, x / scale % 3 == 0 ? Qt::black : Qt::white);
    return image.convertToFormat(format);
}

} // namespace

class ImageFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryFormatAndDepthAtAnySize()
    {
        const TemporaryDirectory temporaryDirectory;
        const Path mismatchedExtensionPath = temporaryDirectory / "picture.png";
        for (const char* fileFormat : {"PNG", "JPEG", "PGM", "PBM"}) {
            for (const auto format : {QImage::Format_Mono, QImage::Format_Indexed8,
                                      QImage::Format_Grayscale16, QImage::Format_RGBA64}) {
                QVERIFY(
                    makeStripedImage(25, format).save(mismatchedExtensionPath.c_str(), fileFormat));
                QVERIFY(readImageSize(mismatchedExtensionPath) == onn::Grid(50, 100));
                QVERIFY2(readImage(mismatchedExtensionPath, {1, 4}) == onn::Phases({8, 0, 0, 8}),
                         fileFormat);
            }
        }
        writeFile(temporaryDirectory / "plain", "P2\n# a comment\n3 1\n8\n8 5 0\n");
        QVERIFY(isImageFile(temporaryDirectory / "plain"));
        QVERIFY(readImage(temporaryDirectory / "plain", {1, 3}) == onn::Phases({0, 3, 8}));
    }

    void mapsEveryLuminanceToPhase()
    {
        const TemporaryDirectory temporaryDirectory;
        std::string bytes = "P5 16 16 255\n";
        for (int grey = 0; grey < 256; ++grey)
            bytes += static_cast<char>(grey);
        writeFile(temporaryDirectory / "greys.pgm", bytes);
        const onn::Phases phases = readImage(temporaryDirectory / "greys.pgm", {16, 16});
        for (int grey = 0; grey < 256; ++grey)
            QCOMPARE(phases[grey], (8 * (255 - grey) + 127) / 255);

        writeImage(temporaryDirectory / "greys.png", phases, {16, 16});
        QVERIFY(readImage(temporaryDirectory / "greys.png", {16, 16}) == phases);
    }

    void compositesTransparencyOverWhite()
    {
        QImage image(3, 1, QImage::Format_ARGB32);
        for (const int x : {0, 1, 2})
            image.setPixel(x, 0, qRgba(0, 0, 0, x * 255 / 2));
        QVERIFY(convertImageToPhases(image, {1, 3}) == onn::Phases({0, 4, 8}));
    }

    void choosesGridWithImageAspectRatio()
    {
        QVERIFY(chooseGridForImage({10, 6}) == onn::Grid(10, 6));
        QVERIFY(chooseGridForImage({300, 400}) == onn::Grid(48, 64));
        QVERIFY(chooseGridForImage({300, 400}, {.columnCount = 20}) == onn::Grid(15, 20));
        QVERIFY(chooseGridForImage({1, 9000}) == onn::Grid(1, 64));
    }

    void rejectsUnreadableImages()
    {
        const TemporaryDirectory temporaryDirectory;
        const Path path = temporaryDirectory / "picture.png";
        QVERIFY(makeStripedImage(50, QImage::Format_RGB32).save(path.c_str()));
        const std::string png = readFile(path);
        const auto recreateFile = [&](const std::string& bytes) {
            std::filesystem::remove(path); // writeFile() does not replace a file of another format
            writeFile(path, bytes);
        };
        for (const std::string& bytes :
             {png.substr(0, png.size() / 2), std::string("words"), std::string("P5 9 9 255\nab")}) {
            recreateFile(bytes);
            OSCILAB_VERIFY_THROWS("is not a supported image, or is corrupt",
                                  readImage(path, {2, 2}));
        }
        recreateFile("P5 20000 20000 255\n");
        OSCILAB_VERIFY_THROWS("100 megapixels", readImage(path, {2, 2}));
        std::filesystem::remove(path);
        OSCILAB_VERIFY_THROWS("picture.png", readImage(path, {2, 2}));
        OSCILAB_VERIFY_THROWS("contains no images",
                              listImageFiles(std::array{temporaryDirectory.getPath()}));
    }
};

OSCILAB_TEST(ImageFileTest)

} // namespace oscilab::testing

#include "image_file_test.moc"
