#include "hw/board/board_backend.h"

#include "hw/board/connect.h"
#include "hw/board/cores/board_mlp.h"
#include "hw/board/cores/board_onn.h"
#include "hw/board/cores/board_stno.h"

namespace oscilab {
namespace {

struct FpgaCores final : BoardCores {
    explicit FpgaCores(std::shared_ptr<Board> connectedBoard) : board(std::move(connectedBoard)) {}

    std::string getName() const override { return board->getName(); }

    std::unique_ptr<ReservoirNode> makeNode(const Device& device) const override
    {
        if (device.kind != DeviceKind::Stno)
            throw makeUnsupportedBackendError("A device other than the STNO");
        return std::make_unique<BoardStno>(board, device.stno);
    }

    std::unique_ptr<onn::Engine> makeOnnEngine() const override
    {
        return std::make_unique<BoardOnn>(board);
    }

    std::unique_ptr<mlp::Learner> makeLearner(const mlp::Perceptron& initialNetwork,
                                              const mlp::LearningRule& rule) const override
    {
        return std::make_unique<BoardMlp>(board, initialNetwork, rule);
    }

    std::shared_ptr<Board> board;
};

} // namespace

Backend makeBackend(std::shared_ptr<Board> board)
{
    return board ? Backend(std::make_shared<FpgaCores>(std::move(board))) : Backend();
}

Backend connectBackend(std::string_view address)
{
    return makeBackend(address.empty() ? nullptr : connectBoard(address));
}

std::shared_ptr<Board> getBoard(const Backend& backend)
{
    const auto* cores = dynamic_cast<const FpgaCores*>(backend.getCores());
    return cores ? cores->board : nullptr;
}

} // namespace oscilab
