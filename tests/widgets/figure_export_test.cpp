// Exported files are rendered by Poppler and librsvg, which share no code with the export.
#include "core/base/random.h"
#include "tests/support/testing.h"
#include "widgets/figure_plot.h"
#include "widgets/figure_style_dialog.h"
#include "widgets/report.h"
#include "widgets/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QtMath>

namespace oscilab::testing {
namespace {

QImage renderExportedFile(const Path& path, int dotsPerInch)
{
    const std::string resolution = std::to_string(dotsPerInch);
    const std::string stem = path.string() + ".rendered";
    if (path.extension() == ".png")
        return QImage(path.c_str());
    if (path.extension() == ".pdf")
        runProcess("pdftoppm", {"-png", "-singlefile", "-r", resolution, path, stem});
    else
        runProcess("rsvg-convert", {"-d", resolution, "-p", resolution, "-o", stem + ".png", path});
    return QImage((stem + ".png").c_str());
}

/// False for the white background and the black or grey text, axes and grid.
bool isColoured(QColor colour)
{
    return colour.saturation() > 60 && colour.value() > 40;
}

/// The leftmost coloured rectangle that crosses the row `y`.
QRect findColouredRect(const QImage& image, int y)
{
    const auto isInside = [&](int column, int row) {
        return image.valid(column, row) && isColoured(image.pixelColor(column, row));
    };
    QRect rect(0, y, 1, 1);
    while (rect.left() < image.width() && !isInside(rect.left(), y))
        rect.translate(1, 0);
    // The pixel on the edge between two complementary colours is grey.
    const auto continuesAt = [&](QPoint edge, QPoint step) {
        return isInside(edge.x() + step.x(), edge.y() + step.y()) ||
               isInside(edge.x() + 2 * step.x(), edge.y() + 2 * step.y());
    };
    while (continuesAt({rect.right(), y}, {1, 0}) || continuesAt({rect.right(), y + 3}, {1, 0}))
        rect.adjust(0, 0, 1, 0);
    const int x = std::min(rect.left() + 4, rect.center().x());
    while (continuesAt({x, rect.top()}, {0, -1}))
        rect.adjust(0, -1, 0, 0);
    while (continuesAt({x, rect.bottom()}, {0, 1}))
        rect.adjust(0, 0, 0, 1);
    return rect;
}

int computeChannelError(QColor actual, QColor expected)
{
    return std::max({std::abs(actual.red() - expected.red()),
                     std::abs(actual.green() - expected.green()),
                     std::abs(actual.blue() - expected.blue())});
}

/// Uncorrelated values from 0 to 1, so that any blending of neighbours shows.
Figure makeRandomMapFigure(int xCount, int yCount)
{
    RandomGenerator random(3);
    Matrix values(xCount, yCount);
    for (float& value : asSpan(values))
        value = static_cast<float>(random.sampleIndex(1000)) / 1000;
    values(0) = 0;
    values(1) = 1;
    return {"Map", "Nodes", "Gain (dB)", {}, values, "Power (mW)"};
}

/// The largest error of any cell, sampled at its centre and near its corners. `xEdges` are
/// fractions of the map's width; the rows are uniform.
int findMaxCellError(const QImage& image, const QRect& area, const Matrix& fractions,
                     const std::vector<double>& xEdges)
{
    int maxError = 0;
    for (Index i = 0; i < fractions.rows(); ++i)
        for (Index j = 0; j < fractions.cols(); ++j)
            for (const double offset : {0.3, 0.5, 0.7})
                maxError = std::max(
                    maxError,
                    computeChannelError(
                        image.pixelColor(
                            area.left() +
                                qFloor(area.width() * std::lerp(xEdges[i], xEdges[i + 1], offset)),
                            area.top() +
                                qFloor(area.height() * (1 - (j + offset) / fractions.cols()))),
                        sampleColourMap(ColourMap::Sequential, fractions(i, j))));
    return maxError;
}

std::vector<double> makeUniformEdges(Index cellCount)
{
    const Eigen::VectorXd edges = Eigen::VectorXd::LinSpaced(cellCount + 1, 0, 1);
    return {edges.begin(), edges.end()};
}

QStringList listMatches(const QString& text, const QString& pattern)
{
    QStringList matches;
    for (const auto& match : QRegularExpression(pattern).globalMatch(text))
        matches << match.captured(1);
    return matches;
}

} // namespace

class FigureExportTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory_;

    Path exportFigure(const Figure& figure, const QString& extension,
                      const FigureStyle& style = {}) const
    {
        Plot plot({}, {});
        plot.setFigureStyle(style);
        showFigure(plot, figure);
        Path path = directory_ / ("figure." + extension.toStdString());
        plot.exportToFile(path);
        return path;
    }

    QString exportSvg(const Figure& figure, const FigureStyle& style = {}) const
    {
        return QString::fromStdString(readFile(exportFigure(figure, "svg", style)));
    }

    QStringList listExportedTexts(const Figure& figure, const FigureStyle& style = {}) const
    {
        return listMatches(exportSvg(figure, style), ">([^<>]+)</text>");
    }

private slots:
    void initTestCase() { applyTheme(true); }

    void rendersEachCellInItsColour_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<int>("xCount");
        for (const char* extension : {"pdf", "svg", "png"})
            for (const int xCount : {4, 90})
                QTest::addRow("%s, %d", extension, xCount) << extension << xCount;
    }

    void rendersEachCellInItsColour()
    {
        QFETCH(QString, extension);
        QFETCH(int, xCount);
        const Figure figure = makeRandomMapFigure(xCount, xCount / 2);
        const QImage image = renderExportedFile(exportFigure(figure, extension), 300);
        QVERIFY(!image.isNull());
        QCOMPARE_LT(std::abs(image.width() / (extension == "png" ? 600.0 : 300.0) * 25.4 - 120),
                    0.3);
        const QRect area = findColouredRect(image, image.height() / 2);
        QCOMPARE_GT(area.width(), image.width() / 2);
        QCOMPARE_LE(findMaxCellError(image, area, figure.heatMap, makeUniformEdges(xCount)), 2);
    }

    void spacesCellsByValueWithinChosenColourRange()
    {
        Figure figure = makeRandomMapFigure(4, 3);
        figure.xPositions = {1, 10, 100, 10000};
        figure.isXLogarithmic = true;
        const Matrix fractions = (figure.heatMap.array() - 0.25F) / 0.5F;
        FigureStyle style{.colour = {0.25, 0.75}};
        // The edges are at 10^(-0.5, 0.5, 1.5, 3, 5).
        for (const char* extension : {"pdf", "svg"}) {
            const QImage image = renderExportedFile(exportFigure(figure, extension, style), 200);
            QCOMPARE_LE(findMaxCellError(image, findColouredRect(image, image.height() / 2),
                                         fractions, {0, 1 / 5.5, 2 / 5.5, 3.5 / 5.5, 1}),
                        2);
        }
        figure.xPositions = {10, 20, 40, 90};
        style.x.isLogarithmic = false;
        const QImage image = renderExportedFile(exportFigure(figure, "pdf", style), 200);
        QCOMPARE_LE(findMaxCellError(image, findColouredRect(image, image.height() / 2), fractions,
                                     {0, 10 / 110.0, 25 / 110.0, 60 / 110.0, 1}),
                    2);
    }

    void keepsCellColoursInPdfReport()
    {
        const Figure figure = makeRandomMapFigure(30, 20);
        Report report("Title");
        for (int i = 0; i < 5; ++i)
            report.addFigure(figure);
        report.addText("The last paragraph");
        report.saveToFile(directory_ / "report.pdf");
        QVERIFY(!readFile(directory_ / "report.pdf").contains("DCTDecode"));
        const QImage page = renderExportedFile(directory_ / "report.pdf", 300);
        QCOMPARE_LE(findMaxCellError(page, findColouredRect(page, page.height() / 5),
                                     figure.heatMap, makeUniformEdges(30)),
                    2);
        OSCILAB_VERIFY_CONTAINS(
            runProcess("pdftotext", {"-f", "2", directory_ / "report.pdf", "-"}).standardOutput,
            "The last paragraph");
    }

    void drawsDenseCurveWithoutSteps()
    {
        constexpr int sampleCount = 20000;
        const RowVector ramp = RowVector::LinSpaced(sampleCount, 0, 1);
        const Figure figure{"Ramp",
                            "x",
                            "y",
                            {Curve::fromUniformSamples("ramp", {ramp.begin(), ramp.end()}, 0, 1)}};
        const QStringList polylines = listMatches(exportSvg(figure), " points=\"([^\"]*)");
        QCOMPARE_GE(polylines.join(' ').count(','), sampleCount);

        for (const char* extension : {"pdf", "png"}) {
            const QImage image = renderExportedFile(exportFigure(figure, extension), 600);
            const auto findLineRow = [&](int x) {
                int y = 0;
                while (y < image.height() && !isColoured(image.pixelColor(x, y)))
                    ++y;
                return y;
            };
            // One step of a staircase at screen resolution would be 3.6 dots high.
            const int left = image.width() / 3;
            const int length = image.width() / 3;
            QCOMPARE_GT(findLineRow(left) - findLineRow(left + length), length / 3);
            for (int x = 0; x < length; ++x)
                QCOMPARE_LE(std::abs(findLineRow(left + x) - std::lerp(findLineRow(left),
                                                                       findLineRow(left + length),
                                                                       1.0 * x / length)),
                            1.3);
        }
    }

    void keepsSpikeInCurveOfMillionSamples()
    {
        std::vector<float> values(1'000'000);
        values[654'321] = 1;
        const QImage image = renderExportedFile(
            exportFigure({"Spike", "x", "y", {Curve::fromUniformSamples("y", values, 0, 1)}},
                         "pdf"),
            300);
        QCOMPARE_GT(findColouredRect(image, image.height() / 2).height(), image.height() / 2);
    }

    void clipsCurveAtChosenLimitsInSvg()
    {
        const Figure figure{
            "Peak", "x", "y", {{"y", {0, 1, 2}, {0, 100, 0}, Curve::Style::Markers, {1, 1, 1}}}};
        const QImage image = renderExportedFile(exportFigure(figure, "svg", {.y = {0, 10}}), 200);
        QCOMPARE_LT(findColouredRect(image, image.height() / 3).left(), image.width() / 3);
        for (int x = 0; x < image.width(); ++x)
            QVERIFY(!isColoured(image.pixelColor(x, 3)));
    }

    void labelsAxesAndColourBarWithRoundBlackTicks()
    {
        Figure figure = makeRandomMapFigure(6, 3);
        figure.xPositions = {25, 50, 67.86, 70, 500, 2000};
        figure.isXLogarithmic = true;
        figure.isFraction = true;
        figure.heatMapTitle = "Accuracy";
        QStringList texts = listExportedTexts(figure);
        texts.removeDuplicates();
        texts.sort();
        QCOMPARE(texts.join('|'),
                 "0|1|100|1000|2|20|200|2000|40|50|500|60|80|Accuracy (%)|Gain (dB)|Nodes");
        QStringList colours = listMatches(exportSvg(figure), "<text fill=\"([^\"]*)");
        colours.removeDuplicates();
        QCOMPARE(colours, QStringList{"#000000"});
    }

    void appliesChosenLabelsAndLogScale()
    {
        const Figure figure{
            .title = "Decay",
            .xTitle = "x",
            .yTitle = "y",
            .curves = {{"6", {0, 1, 2}, {1, 1e-4F, 0}}, {"7", {0, 1, 2}, {1, 0.1F, 0.01F}}},
            .legendTitle = "Bias (mA)"};
        const QStringList texts = listExportedTexts(
            figure, {.x = {.label = "Delay (ns)"}, .y = {.isLogarithmic = true, .label = "NMSE"}});
        for (const char* expected :
             {"Delay (ns)", "NMSE", "0.0001", "0.001", "0.1", "Bias (mA):", "6", "7"})
            QVERIFY2(texts.contains(expected), qPrintable(texts.join('|')));
    }

    void drawsCategoriesAsUnjoinedPercentages()
    {
        const Figure figure{.title = "Words",
                            .yTitle = "Accuracy",
                            .curves = {{"a", {0, 1}, {0.5, 0.5}, Curve::Style::Markers}},
                            .xTickLabels = {"one", "two"},
                            .isFraction = true};
        const FigureStyle style{.y = {0, 100}};
        QVERIFY(listExportedTexts(figure, style).contains("Accuracy (%)"));
        QCOMPARE(toPlotContent(figure).traces[0].values[0], 50.0F);
        const QImage image = renderExportedFile(exportFigure(figure, "png", style), 600);
        const auto countColouredDots = [&](int left, int right) {
            int count = 0;
            for (int x = left; x < right; ++x)
                for (int y = 0; y < image.height(); ++y)
                    count += isColoured(image.pixelColor(x, y));
            return count;
        };
        QCOMPARE_GT(countColouredDots(0, image.width() / 2), 100);
        QCOMPARE(countColouredDots(image.width() / 2, image.width() / 2 + 100), 0);
    }

    void editsStyleInDialogAndPansOnLogAxis()
    {
        Plot plot({}, {});
        showFigure(plot, {"Line", "x", "y", {{"y", {0, 1, 1000}, {1, 2, 3}}}});
        plot.promptForFigureStyle();
        auto* dialog = plot.findChild<FigureStyleDialog*>();
        dialog->findChild<QComboBox*>("x-scale")->setCurrentText("log");
        dialog->findChild<QLineEdit*>("x-min")->setText("0");
        dialog->accept();
        OSCILAB_VERIFY_CONTAINS(dialog->findChild<QLabel*>("style-error")->text(),
                                "positive limits");
        QVERIFY(plot.getContent().style == FigureStyle());

        dialog->findChild<QLineEdit*>("x-min")->setText("0,1");
        dialog->accept();
        QCOMPARE(plot.getViewRange().low, 0.1);
        plot.setViewRange({1, 100});
        QTest::keyClick(&plot, Qt::Key_Right, Qt::ShiftModifier);
        QCOMPARE(plot.getViewRange().low, std::pow(100, 0.125));
        QCOMPARE(plot.getViewRange().high, std::pow(100, 1.125));
    }
};

OSCILAB_TEST(FigureExportTest)

} // namespace oscilab::testing

#include "figure_export_test.moc"
