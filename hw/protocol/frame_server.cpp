#include "hw/protocol/frame_server.h"

namespace oscilab {

const Frame& FrameServer::serveRequest(const Frame& request)
{
    const bool isOpenFrame = request.kind == reg::Frame::Open && request.payload.empty();
    if (!isOpenFrame && request.kind != reg::Frame::Request)
        return errorReply_ = {reg::Frame::Malformed, request.number};
    if (!isOpenFrame && isOpen_ && request.number == reply_.number)
        return reply_;
    if (!isOpenFrame && (!isOpen_ || request.number != reply_.number + 1))
        return errorReply_ = {reg::Frame::OutOfSequence, request.number};

    // If the bus throws, the request may be partly executed, so a new Open frame is required.
    isOpen_ = false;
    reply_ = {reg::Frame::Done, request.number};
    executeOperations(request.payload);
    isOpen_ = true;
    return reply_;
}

void FrameServer::executeOperations(ByteView operations)
{
    while (!operations.empty() && reply_.kind == reg::Frame::Done) {
        const Address address = operations.size() >= operationSize ? operations[1] : 0;
        reply_.kind = executeNextOperation(operations);
        if (reply_.kind != reg::Frame::Done)
            reply_.payload = Bytes{address};
    }
}

reg::Frame FrameServer::executeNextOperation(ByteView& operations)
{
    if (operations.size() < operationSize)
        return reg::Frame::Malformed;
    const reg::Operation code{operations[0]};
    const Address address = operations[1];
    const std::size_t count = readBigEndian(operations.subspan(2, 2));
    operations = operations.subspan(operationSize);
    if (code == reg::Operation::Wait)
        return pollUntilIdle(address, count);

    const WordWidth width = getWordWidth(code);
    const std::size_t size = count * static_cast<std::size_t>(width);
    words_.resize(count);
    if (isWrite(code) && size <= operations.size()) {
        unpackWords(operations, words_, width);
        operations = operations.subspan(size);
        return bus_.write(address, words_) ? reg::Frame::Done : reg::Frame::Refused;
    }
    if (isRead(code) && reply_.payload.size() + size <= Frame::largestPayload) {
        if (!bus_.read(address, words_))
            return reg::Frame::Refused;
        appendWords(reply_.payload, words_, width);
        return reg::Frame::Done;
    }
    return reg::Frame::Malformed;
}

reg::Frame FrameServer::pollUntilIdle(Address address, std::size_t waitUnitCount)
{
    for (std::size_t readCount = 0; readCount < waitUnitCount * reg::waitUnitReads; ++readCount) {
        Word status = 0;
        if (!bus_.read(address, {&status, 1}))
            return reg::Frame::Refused;
        if ((status & 1) == 0)
            return reg::Frame::Done;
    }
    return reg::Frame::TimedOut;
}

std::vector<Word> runTransaction(RegisterBus& bus, RegisterTransaction transaction)
{
    FrameServer server(bus);
    server.serveRequest({reg::Frame::Open, 0});
    std::vector<Frame> replies;
    for (const Frame& request : transaction.buildRequests(1))
        replies.push_back(server.serveRequest(request));
    return transaction.parseReplies(replies);
}

} // namespace oscilab
