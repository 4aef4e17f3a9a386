#include "hw/protocol/register_transaction.h"

#include "hw/protocol/link.h"

#include <algorithm>
#include <format>

namespace oscilab {
namespace {

constexpr std::size_t maxOperationCount = 0xFFFF;

void checkReply(const Frame& reply, std::size_t expectedSize)
{
    if (reply.kind == reg::Frame::Done && reply.payload.size() == expectedSize)
        return;
    if (reply.kind == reg::Frame::OutOfSequence)
        throw LinkLost("Sequence number mismatch: the board was restarted, or another process has "
                       "acquired it.",
                       "Retry the operation.");
    if (reply.kind == reg::Frame::Refused && reply.payload.size() == 1)
        throw Error(
            std::format("The board rejected an access to {}.", getRegisterName(reply.payload[0])),
            "Check the value and the order of accesses against docs/registers.md.");
    if (reply.kind == reg::Frame::TimedOut && reply.payload.size() == 1)
        throw Error(std::format("Timed out waiting for the busy bit of {} to clear.",
                                getRegisterName(reply.payload[0])),
                    "Reset the board and retry.");
    throw Error("The board reported a malformed request or returned an invalid reply.",
                "Load the bitstream from this version of Oscilab.");
}

} // namespace

RegisterTransaction::RegisterTransaction(std::size_t maxPayloadBytes)
    : maxPayloadBytes_(maxPayloadBytes), requests_(1), replySizes_(1)
{
}

std::size_t RegisterTransaction::beginOperation(reg::Operation operation, Address address,
                                                std::size_t count, std::size_t requestBytesPerWord,
                                                std::size_t replyBytesPerWord)
{
    const auto computeFittingCount = [&]() -> std::size_t {
        const std::size_t usedBytes = requests_.back().payload.size() + operationSize;
        if (usedBytes > maxPayloadBytes_)
            return 0;
        std::size_t maxCount = std::min(count, maxOperationCount);
        if (requestBytesPerWord > 0)
            maxCount = std::min(maxCount, (maxPayloadBytes_ - usedBytes) / requestBytesPerWord);
        if (replyBytesPerWord > 0)
            maxCount =
                std::min(maxCount, (maxPayloadBytes_ - replySizes_.back()) / replyBytesPerWord);
        return maxCount;
    };
    // An operation is split only if it exceeds a whole frame. That keeps a stream's requests and
    // replies the same size, which saturates a full-duplex link in both directions.
    if (computeFittingCount() < std::min(count, maxOperationCount) &&
        !requests_.back().payload.empty()) {
        requests_.emplace_back();
        replySizes_.push_back(0);
    }
    count = computeFittingCount();
    Bytes& payload = requests_.back().payload;
    appendBigEndian(payload, static_cast<Word>(operation) << 24 | address << 16 | count, 4);
    replySizes_.back() += count * replyBytesPerWord;

    const auto existing = std::ranges::find_if(accesses_, [&](const AccessSummary& access) {
        return access.operation == operation && access.address == address;
    });
    AccessSummary& summary = existing != accesses_.end()
                                 ? *existing
                                 : accesses_.emplace_back(AccessSummary{operation, address});
    summary.count += operation == reg::Operation::Wait ? 1 : count;
    return count;
}

void RegisterTransaction::addWrite(Address address, Word word)
{
    addWrite(address, {&word, 1});
}

void RegisterTransaction::addWrite(Address address, std::span<const Word> words, WordWidth width)
{
    const auto code =
        width == WordWidth::Full ? reg::Operation::Write : reg::Operation::WriteNarrow;
    while (!words.empty()) {
        const auto count =
            beginOperation(code, address, words.size(), static_cast<std::size_t>(width), 0);
        appendWords(requests_.back().payload, words.first(count), width);
        words = words.subspan(count);
    }
}

std::size_t RegisterTransaction::addRead(Address address, std::size_t count, WordWidth width)
{
    const auto code = width == WordWidth::Full ? reg::Operation::Read : reg::Operation::ReadNarrow;
    const std::size_t firstIndex = readWordCount_;
    while (readWordCount_ < firstIndex + count) {
        const auto chunkWordCount = beginOperation(
            code, address, firstIndex + count - readWordCount_, 0, static_cast<std::size_t>(width));
        pendingReads_.push_back({requests_.size() - 1, chunkWordCount, width});
        readWordCount_ += chunkWordCount;
    }
    return firstIndex;
}

void RegisterTransaction::addWaitUntilIdle(Address address)
{
    beginOperation(reg::Operation::Wait, address, maxPollCount / reg::waitUnitReads, 0, 0);
}

std::span<const Frame> RegisterTransaction::buildRequests(std::uint32_t firstSequenceNumber)
{
    for (Frame& request : requests_)
        request.number = firstSequenceNumber++;
    return requests_;
}

std::vector<Word> RegisterTransaction::parseReplies(std::span<const Frame> replies) const
{
    std::vector<Word> words(readWordCount_);
    std::span<Word> remaining = words;
    auto pendingRead = pendingReads_.begin();
    for (std::size_t frameIndex = 0; frameIndex < replies.size(); ++frameIndex) {
        checkReply(replies[frameIndex], replySizes_[frameIndex]);
        ByteView bytes = replies[frameIndex].payload;
        for (; pendingRead != pendingReads_.end() && pendingRead->frameIndex == frameIndex;
             ++pendingRead) {
            unpackWords(bytes, remaining.first(pendingRead->count), pendingRead->width);
            bytes =
                bytes.subspan(pendingRead->count * static_cast<std::size_t>(pendingRead->width));
            remaining = remaining.subspan(pendingRead->count);
        }
    }
    return words;
}

std::string getRegisterName(Address address)
{
    const auto* info = std::ranges::find(reg::all, address, &reg::RegisterInfo::address);
    return info != reg::all.end() ? std::string(info->name)
                                  : std::format("register {:#04x}", address);
}

void checkDesign(Word identity, Word version)
{
    if (identity != reg::design)
        throw Error(
            std::format("Unknown design on the board: IDENTITY is {:#010x}, expected {:#010x}.",
                        identity, reg::design),
            "Load Oscilab's bitstream.");
    if (version < reg::minMapVersion || version > reg::mapVersion)
        throw Error(std::format("The board's register map has version {}, expected {} to {}.",
                                version, reg::minMapVersion, reg::mapVersion),
                    "Rebuild the bitstream from this version of Oscilab.");
}

} // namespace oscilab
