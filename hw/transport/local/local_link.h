#pragma once

#include "hw/protocol/frame_server.h"
#include "hw/protocol/link.h"

#include <memory>

namespace oscilab {

/// A link to an in-process RegisterBus. Frames are encoded and served as by a remote server.
class LocalLink final : public Link {
public:
    LocalLink(std::unique_ptr<RegisterBus> bus, std::string description);

    std::string description() const override { return description_; }
    std::size_t largestPayload() const override { return Frame::largestPayload; }
    std::vector<Frame> exchange(std::span<const Frame> requests) override;

private:
    std::unique_ptr<RegisterBus> bus_;
    FrameServer server_;
    std::string description_;
};

} // namespace oscilab
