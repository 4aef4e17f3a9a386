#include "app/gui/oscillators/oscillators_page.h"
#include "app/gui/pages.h"
#include "tests/support/testing.h"
#include "widgets/banner.h"

#include <QComboBox>
#include <QLabel>

namespace oscilab::testing {

class BackendSelectorTest : public QObject {
    Q_OBJECT

    static constexpr int timeoutMs = 60'000;

    static QString getTrialBackendName(gui::OnnModel& model)
    {
        return model.getTrial() ? QString::fromStdString(model.getTrial()->engineName) : QString();
    }

private slots:
    void switchesOscillatorsBetweenBackends()
    {
        gui::MainWindow window;
        gui::addPages(window);
        gui::OnnModel& model =
            qobject_cast<gui::OscillatorsPage*>(window.showPage("oscillators"))->getModel();
        auto* comboBox = window.findChild<QComboBox*>("engine");
        QTRY_COMPARE_WITH_TIMEOUT(getTrialBackendName(model), "Software", timeoutMs);
        const onn::RecallResult softwareRecall = model.getTrial()->trajectory.recall;

        QTest::keyClick(comboBox, Qt::Key_Down);
        QTRY_COMPARE_WITH_TIMEOUT(getTrialBackendName(model), "Simulated board", timeoutMs);
        QCOMPARE(comboBox->currentText(), "Simulated board");
        QVERIFY(model.getTrial()->trajectory.recall == softwareRecall);

        QTest::keyClick(comboBox, Qt::Key_Up);
        QTRY_COMPARE_WITH_TIMEOUT(getTrialBackendName(model), "Software", timeoutMs);
    }

    void switchesSpeechToBoard()
    {
        gui::MainWindow window;
        gui::addPages(window);
        const gui::Page* page = window.showPage("speech");
        const auto hasLabelText = [page](const QString& text) {
            return std::ranges::any_of(page->findChildren<QLabel*>(), [&](const QLabel* label) {
                return label->text().contains(text);
            });
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasLabelText("starter, Software") && !page->isBusy(), timeoutMs);
        QVERIFY(!hasLabelText("Simulated board"));
        window.selectBackend("sim");
        QTRY_VERIFY_WITH_TIMEOUT(hasLabelText("starter, Simulated board"), timeoutMs);
    }

    void showsNoResultIfBoardCapacityIsExceeded()
    {
        gui::MainWindow window;
        gui::addPages(window);
        window.selectBackend("sim:axi");
        QTRY_COMPARE_WITH_TIMEOUT(window.findChild<QComboBox*>("engine")->currentText(),
                                  "Simulated board (sim:axi)", timeoutMs);
        auto* page = qobject_cast<gui::OscillatorsPage*>(window.showPage("oscillators"));
        window.show();
        QTRY_VERIFY_WITH_TIMEOUT(
            page->getBanner()->getText().contains("supports at most 15 neurons"), timeoutMs);
        QVERIFY(!page->getModel().getTrial());
    }

    void keepsSoftwareBackendIfBoardIsUnreachable()
    {
        gui::MainWindow window;
        gui::addPages(window);
        const gui::Page* page = window.showPage("oscillators");
        window.show();
        window.selectBackend("nowhere");
        QTRY_VERIFY_WITH_TIMEOUT(page->getBanner()->getText().contains("nowhere"), timeoutMs);
        QCOMPARE(window.findChild<QComboBox*>("engine")->currentText(), "Software");
    }
};

OSCILAB_TEST(BackendSelectorTest)

} // namespace oscilab::testing

#include "backend_selector_test.moc"
