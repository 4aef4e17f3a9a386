#pragma once

#include "hw/protocol/frame.h"
#include "hw/protocol/register_bus.h"
#include "hw/protocol/register_transaction.h"

namespace oscilab {

/// Software implementation of the board side of the protocol; equivalent to fpga/bus/spi_frames.sv.
class FrameServer {
public:
    /// `bus` must outlive this object.
    explicit FrameServer(RegisterBus& bus) : bus_(bus) {}

    /// Executes `request` if it has the next sequence number. A retransmission of the last request
    /// returns the cached reply without executing again; any other number returns OutOfSequence.
    /// Safe for arbitrary payloads.
    const Frame& serveRequest(const Frame& request);

private:
    void executeOperations(ByteView operations);
    /// Consumes the first operation of `operations`, and appends the words that it reads to the
    /// reply.
    reg::Frame executeNextOperation(ByteView& operations);
    reg::Frame pollUntilIdle(Address address, std::size_t waitUnitCount);

    RegisterBus& bus_;
    bool isOpen_ = false;
    Frame reply_;
    Frame errorReply_;
    std::vector<Word> words_;
};

/// Executes `transaction` directly on `bus` and returns the words read. Throws Error if an access
/// fails.
std::vector<Word> runTransaction(RegisterBus& bus, RegisterTransaction transaction);

} // namespace oscilab
