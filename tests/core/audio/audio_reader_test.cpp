#include "core/audio/audio_reader.h"
#include "core/audio/decoders.h"
#include "core/audio/resampler.h"
#include "core/audio/wav_writer.h"
#include "tests/support/testing.h"

#include <format>
#include <numbers>
#include <sstream>

namespace oscilab::testing {
namespace {

AudioBuffer makeTwoToneSignal(int rateHz, double seconds = 2)
{
    AudioBuffer audio{std::vector<float>(std::lround(seconds * rateHz)), rateHz};
    for (std::size_t i = 0; i < audio.samples.size(); ++i) {
        const double phase = 2 * std::numbers::pi * static_cast<double>(i) / rateHz;
        audio.samples[i] =
            static_cast<float>(0.4 * std::sin(311 * phase) + 0.2 * std::sin(1277 * phase));
    }
    return audio;
}

/// Relative error against the two-tone signal, excluding both ends, where encoders and resamplers
/// ring.
double computeInteriorError(const AudioBuffer& audio)
{
    const auto extractInterior = [](const AudioBuffer& s) {
        return Matrix(asRowVector(s.samples).segment(s.rateHz / 2, s.rateHz));
    };
    return computeRelativeError(extractInterior(audio),
                                extractInterior(makeTwoToneSignal(audio.rateHz)));
}

} // namespace

class AudioReaderTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;
    const Path originalPath_ = temporaryDirectory_ / "original.wav";

    std::string transcodeOriginal(const QString& options) const
    {
        // Uses std::system, because qemu 7.2 cannot start a QProcess.
        const Path output = temporaryDirectory_ / "converted";
        const std::string command =
            std::format("ffmpeg -v error -nostdin -y -i '{}' '{}' '{}'", originalPath_.string(),
                        options.split(' ').join("' '").toStdString(), output.string());
        // NOLINTNEXTLINE(bugprone-command-processor)
        return std::system(command.c_str()) == 0 ? readFile(output) : "";
    }

    static AudioBuffer decodeBytes(const std::string& bytes)
    {
        return AudioReader(bytes, "clip").readAllSamples();
    }

    static std::string encodeBigEndian(std::uint32_t value, int size)
    {
        std::string bytes;
        while (size-- > 0)
            bytes += static_cast<char>(value >> 8 * size);
        return bytes;
    }

private slots:
    void writesWavWithExactSamplesAndNoTimestamp()
    {
        const TemporaryDirectory directory;
        const AudioBuffer audio{{0.1F, -2.5F, 1e-20F}, 11025};
        writeWav(directory / "exact.wav", audio);
        const AudioBuffer decoded = readAudioFile(directory / "exact.wav");
        QCOMPARE(decoded.rateHz, audio.rateHz);
        QVERIFY(decoded.samples == audio.samples);
        QVERIFY(!readFile(directory / "exact.wav").contains("PEAK"));
    }

    void initTestCase() { writeWav(originalPath_, makeTwoToneSignal(16000)); }

    void roundTripsWav()
    {
        QCOMPARE(readAudioFile(originalPath_).samples, makeTwoToneSignal(16000).samples);
    }

    void readsEveryFormatAndRejectsTruncation_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("rate");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("8-bit") << "-f wav -c:a pcm_u8 -ar 8000" << 8000 << 0.02;
        QTest::newRow("24-bit") << "-f wav -c:a pcm_s24le -ar 96000" << 96000 << 1e-3;
        QTest::newRow("double") << "-f wav -c:a pcm_f64le" << 16000 << 1e-6;
        QTest::newRow("mu-law") << "-f wav -c:a pcm_mulaw" << 16000 << 0.04;
        QTest::newRow("right channel only")
            << "-f wav -c:a pcm_f32le -af pan=stereo|c1=2*c0" << 16000 << 1e-6;
        QTest::newRow("flac") << "-f flac" << 16000 << 1e-6;
        QTest::newRow("aiff") << "-f aiff" << 16000 << 1e-4;
        QTest::newRow("ogg") << "-f ogg -c:a libvorbis -q:a 8" << 16000 << 0.05;
        QTest::newRow("mp3") << "-f mp3 -ar 44100 -b:a 192k" << 44100 << 0.05;
        QTest::newRow("m4a") << "-f ipod -c:a aac" << 16000 << 0.1;
        QTest::newRow("webm") << "-f webm -c:a libopus -b:a 128k" << 48000 << 0.1;
        QTest::newRow("live webm") << "-f webm -live 1 -c:a libopus -b:a 128k" << 48000 << 0.1;
    }

    void readsEveryFormatAndRejectsTruncation()
    {
        QFETCH(QString, options);
        QFETCH(int, rate);
        QFETCH(double, tolerance);
        const std::string bytes = transcodeOriginal(options);
        const AudioBuffer audio = decodeBytes(bytes);
        QCOMPARE(audio.rateHz, rate);
        QCOMPARE_LT(std::abs(audio.getDurationSeconds() - 2), 0.07);
        QCOMPARE_LT(computeInteriorError(audio), tolerance);
        for (const std::size_t truncatedSize : {std::size_t{30}, bytes.size() * 2 / 3})
            OSCILAB_VERIFY_THROWS("truncated", decodeBytes(bytes.substr(0, truncatedSize)));
    }

    void producesEqualSamplesWithBothDecoders()
    {
        for (const QString options :
             {"-f wav -c:a pcm_u8", "-f wav -c:a pcm_s16le -ac 2", "-f wav -c:a pcm_s24le -ac 6",
              "-f wav -c:a pcm_s32le", "-f wav -c:a pcm_f64le", "-f flac -sample_fmt s16 -ac 2",
              "-f flac -ar 44100"}) {
            const std::string bytes = transcodeOriginal(options);
            const auto decodeAllSamples = [&](auto makeDecoder) {
                AudioInput input(std::make_unique<std::istringstream>(bytes), "clip");
                std::vector<float> allSamples;
                std::vector<float> chunk;
                for (const auto decoder = makeDecoder(input); decoder;) {
                    decoder->decodeChunk(chunk);
                    if (chunk.empty())
                        break;
                    allSamples.insert(allSamples.end(), chunk.begin(), chunk.end());
                }
                return Matrix(asRowVector(allSamples));
            };
            QCOMPARE_LT(computeRelativeError(decodeAllSamples(makeLosslessDecoder),
                                             decodeAllSamples(makeFfmpegDecoder)),
                        1e-6);
        }
    }

    void rejectsCorruptFlac()
    {
        std::string bytes = transcodeOriginal("-f flac");
        bytes.replace(bytes.size() * 2 / 3, 200, 200, 'x');
        OSCILAB_VERIFY_THROWS("corrupt", decodeBytes(bytes));
    }

    void readsBigEndianWavAndSphere()
    {
        const std::string data = transcodeOriginal("-f s16be");
        const std::string format = encodeBigEndian(1, 2) + encodeBigEndian(1, 2) +
                                   encodeBigEndian(16000, 4) + encodeBigEndian(32000, 4) +
                                   encodeBigEndian(2, 2) + encodeBigEndian(16, 2);
        QCOMPARE_LT(
            computeInteriorError(decodeBytes("RIFX" + encodeBigEndian(36 + data.size(), 4) +
                                             "WAVEfmt " + encodeBigEndian(16, 4) + format + "data" +
                                             encodeBigEndian(data.size(), 4) + data)),
            1e-4);

        const std::string sphere = std::format(
            "{:1024}{}",
            "NIST_1A\n   1024\nchannel_count -i 1\nsample_count -i 32000\nsample_rate -i 16000\n"
            "sample_n_bytes -i 2\nsample_byte_format -s2 10\nend_head\n",
            data);
        QCOMPARE_LT(computeInteriorError(decodeBytes(sphere)), 1e-4);
        OSCILAB_VERIFY_THROWS("truncated", decodeBytes(sphere.substr(0, 40000)));
    }

    void readsWavWithPlaceholderLength()
    {
        std::string bytes = transcodeOriginal("-f wav");
        bytes.replace(4, 4, "\x24\xf0\xff\x7f")
            .replace(bytes.find("data") + 4, 4, std::string("\0\xf0\xff\x7f", 4));
        QCOMPARE(decodeBytes(bytes).getDurationSeconds(), 2);
    }

    void readsWavPastStaleLength()
    {
        const std::string bytes = transcodeOriginal("-f wav");
        const std::size_t sizeOffset = bytes.find("data") + 4;
        for (const std::uint32_t size : {0U, 8000U}) {
            const std::uint32_t formSize = size + sizeOffset - 4;
            std::string stale = bytes;
            stale.replace(sizeOffset, 4, asBytes(std::span(&size, 1)));
            QCOMPARE(decodeBytes(stale).samples, decodeBytes(bytes).samples);
            stale.replace(4, 4, asBytes(std::span(&formSize, 1)));
            QCOMPARE(decodeBytes(stale).samples, decodeBytes(bytes).samples);
        }
        OSCILAB_VERIFY_THROWS("continues past the length", decodeBytes(bytes + bytes));
    }

    void ignoresWavTrailers()
    {
        const std::string bytes = transcodeOriginal("-f wav");
        const std::string comment(512, 'x');
        for (const std::string& trailer :
             {std::string("note\0\2\0\0", 8) + comment, "ID3\3" + comment, std::string(4096, '\0')})
            QCOMPARE(decodeBytes(bytes + trailer).samples, decodeBytes(bytes).samples);

        const std::uint32_t excessiveFormSize = bytes.size() + 1000;
        QCOMPARE(
            decodeBytes(std::string(bytes).replace(4, 4, asBytes(std::span(&excessiveFormSize, 1))))
                .samples,
            decodeBytes(bytes).samples);
    }

    void readsOggWithoutEndOfStreamFlag()
    {
        std::string bytes = transcodeOriginal("-f ogg -c:a libopus");
        const std::size_t pageOffset = bytes.rfind("OggS");
        bytes[pageOffset + 5] = 0;
        bytes.replace(pageOffset + 22, 4, 4, '\0');
        std::uint32_t crc = 0;
        for (const unsigned char byte : bytes.substr(pageOffset)) {
            crc ^= std::uint32_t{byte} << 24;
            for (int bit = 0; bit < 8; ++bit)
                crc = crc << 1 ^ (crc >> 31) * 0x04C11DB7;
        }
        bytes.replace(pageOffset + 22, 4, asBytes(std::span(&crc, 1)));
        QCOMPARE_LT(std::abs(decodeBytes(bytes).getDurationSeconds() - 2), 0.03);
        OSCILAB_VERIFY_THROWS("truncated", decodeBytes(bytes.substr(0, bytes.size() - 5)));
    }

    void readsAmrWithSilenceFrames()
    {
        const std::string speechFrame = '\x3C' + std::string(31, 'U'); // 12.2 kbit/s
        const std::string comfortNoiseFrame = '\x44' + std::string(5, 'U');
        const std::string noDataFrames(7, '\x7C');
        const AudioBuffer audio =
            decodeBytes("#!AMR\n" + speechFrame + comfortNoiseFrame + noDataFrames + speechFrame);
        QCOMPARE(audio.rateHz, 8000);
        QCOMPARE(audio.samples.size(), 10 * 160);
    }

    void rejectsCorruptionWithinLossyStream()
    {
        for (const QString options :
             {"-f webm -c:a libopus", "-f adts", "-f ogg -c:a libopus -page_duration 200000"}) {
            std::string bytes = transcodeOriginal(options);
            bytes.replace(bytes.size() / 2, 1000, 1000, '\0');
            OSCILAB_VERIFY_THROWS("corrupt", decodeBytes(bytes));
        }
        const std::string aac = transcodeOriginal("-f adts");
        OSCILAB_VERIFY_THROWS("truncated", decodeBytes(aac.substr(0, aac.size() / 2)));
    }

    void rejectsNonAudioInput()
    {
        OSCILAB_VERIFY_THROWS("not a supported audio file",
                              decodeBytes("Minutes of the meeting\n"));
        OSCILAB_VERIFY_THROWS("not a supported audio file",
                              decodeBytes(std::string(asBytes(asSpan(
                                  static_cast<const Matrix&>(makeRandomMatrix(100, 100, 1)))))));
        OSCILAB_VERIFY_THROWS(
            "not a supported audio file",
            decodeBytes("ffconcat version 1.0\nfile " + originalPath_.string() + "\n"));
        writeWav(temporaryDirectory_ / "bad.wav", {{}, 8000});
        OSCILAB_VERIFY_THROWS("contains no audio samples",
                              readAudioFile(temporaryDirectory_ / "bad.wav"));
        writeWav(temporaryDirectory_ / "bad.wav", {{0, NAN}, 8000});
        OSCILAB_VERIFY_THROWS("NaN", readAudioFile(temporaryDirectory_ / "bad.wav"));
    }

    void rejectsDeclaredDurationAboveLimit()
    {
        std::string bytes = transcodeOriginal("-f flac");
        bytes.replace(22, 4, encodeBigEndian(16000 * 4 * 3600, 4)); // the number of samples
        OSCILAB_VERIFY_THROWS("limit of 3 hours", AudioReader(bytes, "clip"));
    }

    void resamplesWithZeroDelayForAnyChunkSize()
    {
        const AudioBuffer audio = makeTwoToneSignal(44100);
        const AudioBuffer unchunked = resampleAudio(audio, 16000);
        QCOMPARE(unchunked.getDurationSeconds(), 2);
        QCOMPARE_LT(computeInteriorError(unchunked), 1e-3);

        Resampler resampler(44100, 16000);
        std::vector<float> chunkedSamples;
        for (std::size_t first = 0; first < audio.samples.size(); first += 49)
            std::ranges::copy(resampler.processSamples(std::span(audio.samples).subspan(first, 49)),
                              std::back_inserter(chunkedSamples));
        std::ranges::copy(resampler.flushSamples(), std::back_inserter(chunkedSamples));
        QCOMPARE(chunkedSamples, unchunked.samples);
    }
};

OSCILAB_TEST(AudioReaderTest)

} // namespace oscilab::testing

#include "audio_reader_test.moc"
