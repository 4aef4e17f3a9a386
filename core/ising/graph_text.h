#pragma once

#include "core/base/error.h"
#include "core/io/files.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oscilab::ising {

/// The fields of a graph's text file, without empty lines and comments. They are separated by
/// whitespace, or by a table's delimiter.
class GraphText {
public:
    struct Line {
        int number = 0;
        std::span<const std::string_view> fields;
    };

    GraphText(const Path& path, const std::string& encoding);
    GraphText(const GraphText&) = delete;
    GraphText& operator=(const GraphText&) = delete;

    /// Not empty.
    std::span<const Line> getLines() const { return lines_; }
    bool isMatrixMarket() const { return isMatrixMarket_; }

    /// An Error that names the file and the line. `cause` completes "Line 3 of FILE ...".
    Error makeLineError(const Line& line, const std::string& cause,
                        const std::string& remedy) const;

private:
    std::string sourceName_;
    std::string text_;
    std::vector<std::string_view> fields_;
    std::vector<Line> lines_;
    bool isMatrixMarket_ = false;
};

} // namespace oscilab::ising
