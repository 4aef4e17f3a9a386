#pragma once

#include "hw/protocol/frame.h"

namespace oscilab {

/// Register accesses for one exchange, packed into as few frames as `maxPayloadBytes` allows.
class RegisterTransaction {
public:
    /// The total of one kind of operation on one register.
    struct AccessSummary {
        reg::Operation operation;
        Address address;
        std::size_t count; ///< number of words, or of wait operations
    };

    explicit RegisterTransaction(std::size_t maxPayloadBytes);

    void addWrite(Address address, Word word);
    void addWrite(Address address, std::span<const Word> words, WordWidth width = WordWidth::Full);

    /// Returns the index of the first of these words in the result of parseReplies().
    std::size_t addRead(Address address, std::size_t count = 1, WordWidth width = WordWidth::Full);

    /// Blocks subsequent operations until bit 0 of register `address` is clear. Times out after
    /// maxPollCount reads.
    void addWaitUntilIdle(Address address);
    static constexpr std::int64_t maxPollCount = std::int64_t{0xFFFF} * reg::waitUnitReads;

    /// Returns the request frames, numbered from `firstSequenceNumber`.
    std::span<const Frame> buildRequests(std::uint32_t firstSequenceNumber);

    /// Returns all words read. Throws an Error that names the register if an access failed.
    std::vector<Word> parseReplies(std::span<const Frame> replies) const;

    /// In order of first occurrence.
    const std::vector<AccessSummary>& getAccesses() const { return accesses_; }

private:
    struct PendingRead {
        std::size_t frameIndex;
        std::size_t count;
        WordWidth width;
    };

    /// Appends an operation header for as many of `count` words as fit in the frame, and returns
    /// that word count.
    std::size_t beginOperation(reg::Operation operation, Address address, std::size_t count,
                               std::size_t requestBytesPerWord, std::size_t replyBytesPerWord);

    std::size_t maxPayloadBytes_;
    std::vector<Frame> requests_;
    std::vector<std::size_t> replySizes_;
    std::vector<PendingRead> pendingReads_;
    std::vector<AccessSummary> accesses_;
    std::size_t readWordCount_ = 0;
};

/// Returns the register's name in the register map, or the formatted `address` if it is unmapped.
std::string getRegisterName(Address address);

constexpr reg::Block getRegisterBlock(Address address)
{
    return static_cast<reg::Block>(address >> 5);
}

/// Throws Error unless `identity` equals reg::design and `version` is in
/// [reg::minMapVersion, reg::mapVersion].
void checkDesign(Word identity, Word version);

} // namespace oscilab
