#include "core/io/safetensors.h"
#include "tests/support/testing.h"

namespace oscilab::testing {

class SafetensorsTest : public QObject {
    Q_OBJECT

    const FileFormat format_{"oscilab-sample", "sample", 2};
    const TensorFile file_{{{"note", "zéro"}},
                           {{"a", makeRandomMatrix(3, 5, 1)}, {"b", makeRandomMatrix(1, 2, 2)}}};
    const std::string bytes_ = formatSafetensors(file_, format_);

private slots:
    void roundTripsTensorsAndMetadata()
    {
        const TensorFile loaded = parseSafetensors(bytes_, "f", format_);
        QVERIFY(loaded.tensors == file_.tensors);
        QCOMPARE(loaded.metadata.at("note"), "zéro");
    }

    void rejectsOtherFormatsAndNewerVersions()
    {
        OSCILAB_VERIFY_THROWS("not an Oscilab map",
                              parseSafetensors(bytes_, "f", {"other", "map", 2}));
        OSCILAB_VERIFY_THROWS("version 2",
                              parseSafetensors(bytes_, "f", {format_.id, "sample", 1}));
    }

    void rejectsEveryTruncation()
    {
        for (std::size_t size = 0; size < bytes_.size(); ++size)
            OSCILAB_VERIFY_THROWS("\"f\" is",
                                  parseSafetensors(bytes_.substr(0, size), "f", format_));
    }
};

OSCILAB_TEST(SafetensorsTest)

} // namespace oscilab::testing

#include "safetensors_test.moc"
