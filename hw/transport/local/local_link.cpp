#include "hw/transport/local/local_link.h"

namespace oscilab {

LocalLink::LocalLink(std::unique_ptr<RegisterBus> bus, std::string description)
    : bus_(std::move(bus)), server_(*bus_), description_(std::move(description))
{
}

std::vector<Frame> LocalLink::exchange(std::span<const Frame> requests)
{
    ++statistics_.exchangeCount;
    std::vector<Frame> replies;
    for (const Frame& request : requests) {
        const Bytes requestBytes = encode(request);
        const Bytes replyBytes = encode(server_.serveRequest(decodeFrame(requestBytes).value()));
        statistics_.byteCount += requestBytes.size() + replyBytes.size();
        replies.push_back(decodeFrame(replyBytes).value());
    }
    return replies;
}

} // namespace oscilab
