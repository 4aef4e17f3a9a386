#include "core/experiment/experiment.h"
#include "hw/board/board_backend.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/graphs/graph_view.h"
#include "widgets/playback_bar.h"

namespace oscilab::testing {

class GraphsPageTest : public QObject {
    Q_OBJECT

private slots:
    void replaysPhasesAndEndsOnBestCut()
    {
        const WindowDriver driver("graphs");
        const GraphDrawing& drawing = driver.findWidget<GraphView>("graph-view")->getDrawing();
        const auto countCut = [&] {
            return ising::computeCut(*drawing.graph, drawing.getLabels());
        };
        driver.clickWidget("rewind");
        QCOMPARE_LT(countCut(), 0.8 * driver.getLabelText("score").toDouble());
        driver.pressKey("time", Qt::Key_End);
        QCOMPARE(countCut(), driver.getLabelText("score").toDouble());

        driver.page->setBackend(connectBackend("sim"));
        driver.waitUntilIdle();
        QVERIFY(driver.page->getExperiment().settings["solver"].get<std::string>() == "digital");
        QCOMPARE_GT(driver.getLabelText("score").toInt(), 90);
    }

    void solvesDrawnGraph()
    {
        const WindowDriver driver("graphs");
        driver.selectComboItem("topology", "drawn");
        QCOMPARE(driver.getLabelText("score"), "12");
        driver.clickWidget("clear");
        QWidget* view = driver.findWidget("graph-view");
        const std::array<QPoint, 3> corners{{{60, 60}, {200, 60}, {120, 200}}};
        for (const QPoint corner : corners)
            QTest::mouseClick(view, Qt::LeftButton, {}, corner);
        for (int k = 0; k < 3; ++k) {
            QTest::mousePress(view, Qt::LeftButton, {}, corners[k]);
            QTest::mouseRelease(view, Qt::LeftButton, {}, corners[(k + 1) % 3]);
        }
        driver.waitUntilIdle();
        QCOMPARE(driver.getLabelText("score"), "2");
        driver.selectComboItem("problem", "colour");
        QCOMPARE(driver.getLabelText("score"), "0");
        QTest::mouseClick(view, Qt::RightButton, {}, corners[0]);
        QCOMPARE(driver.page->getExperiment().content["edges"].dump(), "[[1,2]]");
    }

    void opensFileOrNamesItsFault()
    {
        const TemporaryDirectory directory;
        writeFile(directory / "square.txt", "4 4\n1 2 1\n2 3 1\n3 4 1\n4 1 2.5\n");
        writeFile(directory / "bad.txt", "4 1\n1 5 1\n");
        const WindowDriver driver("graphs");
        driver.dropFile(directory / "bad.txt");
        OSCILAB_VERIFY_CONTAINS(driver.getBannerText(), "line 2");
        driver.dropFile(directory / "square.txt");
        QCOMPARE(driver.getLabelText("score"), "5.5");
        QCOMPARE(driver.getBannerText(), "");
    }
};

OSCILAB_TEST(GraphsPageTest)

} // namespace oscilab::testing

#include "graphs_page_test.moc"
