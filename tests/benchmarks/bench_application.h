#pragma once

#include <QApplication>

namespace oscilab {

/// QApplication for GUI benchmarks. Uses the offscreen platform unless QT_QPA_PLATFORM is set.
class BenchApplication {
    std::string platform_ = qEnvironmentVariable("QT_QPA_PLATFORM", "offscreen").toStdString();
    std::string argumentStrings_[2] = {"oscilab-bench", "-platform"};
    char* arguments_[3] = {argumentStrings_[0].data(), argumentStrings_[1].data(),
                           platform_.data()};
    int argumentCount_ = 3;
    QApplication application_{argumentCount_, arguments_};
};

} // namespace oscilab
