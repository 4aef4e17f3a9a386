#include "app/gui/oscillators/coupled_view.h"

#include "core/onn/phases.h"
#include "widgets/card.h"
#include "widgets/controls.h"
#include "widgets/oscillators/phase_wheel.h"
#include "widgets/playback_bar.h"
#include "widgets/plot.h"
#include "widgets/settings_form.h"

#include <QHBoxLayout>
#include <QLabel>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace oscilab::gui {
namespace {

constexpr double radiansPerTurn = 2 * std::numbers::pi;
constexpr double coupledSampleStep = 1.0 / onn::CoupledRun::samplesPerPeriod;

} // namespace

CoupledView::CoupledView()
    : headline_(makeLabel({}, "title")),
      detail_(makeLabel({}, "caption")),
      wheel_(new PhaseWheel),
      playback_(new PlaybackBar(
          {onn::CoupledRun::samplesPerPeriod, tr("+ Step"), tr("+ Period"),
           [](const PlaybackBar& bar) { return tr("%1 periods").arg(bar.getTime(), 0, 'f', 1); }})),
      wavePlot_(new Plot(tr("Time (periods)"), tr("Output"))),
      differencePlot_(new Plot(tr("Time (periods)"), tr("Phase difference (turns)")))
{
    // Its names must not clash with those of the recall's controls.
    auto* form = new SettingsForm(describeSettings(settings_));
    for (const QWidget* parent : std::initializer_list<QWidget*>{form, playback_})
        for (QWidget* control : parent->findChildren<QWidget*>())
            if (!control->objectName().isEmpty() && !control->objectName().startsWith("qt_"))
                control->setObjectName("coupled-" + control->objectName());
    connect(form, &SettingsForm::settingChanged, this, &CoupledView::startSimulation);
    connect(playback_, &PlaybackBar::playbackChanged, this, &CoupledView::showCurrentFrame);

    headline_->setObjectName("coupled-state");
    detail_->setWordWrap(true);
    wheel_->setAccessibleName(tr("Phase wheel"));
    auto* wheelCard = new Card(tr("Phases"), wheel_);
    wheelCard->setCaption(tr("against the mean frequency"));
    for (QLabel* label : {headline_, detail_}) {
        label->setAlignment(Qt::AlignCenter);
        wheelCard->getBodyLayout()->addWidget(label);
    }
    auto* sidebarLayout = new QVBoxLayout;
    sidebarLayout->addWidget(new Card(tr("Oscillators"), form));
    sidebarLayout->addWidget(wheelCard, 1);

    wavePlot_->setObjectName("coupled-waves");
    differencePlot_->setObjectName("coupled-differences");
    Plot::linkXAxes({wavePlot_, differencePlot_});
    auto* plotCard = new Card(tr("Outputs, and each phase minus the first"));
    for (Plot* plot : {wavePlot_, differencePlot_}) {
        plotCard->getBodyLayout()->addWidget(plot, 1);
        connect(plot, &Plot::pointClicked, playback_, &PlaybackBar::seekToTime);
    }
    auto* plotColumn = new QVBoxLayout;
    plotColumn->addWidget(plotCard, 1);
    plotColumn->addWidget(playback_);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(makeSidebar(sidebarLayout, 300));
    layout->addLayout(plotColumn, 1);
}

void CoupledView::showEvent(QShowEvent* /*event*/)
{
    if (run_.phases.size() == 0)
        startSimulation();
}

void CoupledView::startSimulation()
{
    worker_.runJob(
        [settings = settings_](const Job&) { return onn::simulateCoupledOscillators(settings); },
        [this, settings = settings_](onn::CoupledRun run) {
            run_ = std::move(run);
            showRun(settings);
        });
}

void CoupledView::showRun(const onn::CoupledSettings& settings)
{
    PlotContent waves{.legend = true, .hasLegendMargin = true};
    PlotContent differences;
    for (int oscillator = 0; oscillator < run_.phases.cols(); ++oscillator) {
        Trace wave{.name = QString::number(oscillator + 1),
                   .step = coupledSampleStep,
                   .colour = oscillator};
        Trace difference = wave;
        for (Index sample = 0; sample < run_.phases.rows(); ++sample) {
            const double phase = run_.phases(sample, oscillator);
            wave.values.push_back(
                static_cast<float>(std::sin(radiansPerTurn * wave.getX(sample) + phase)));
            difference.values.push_back(
                static_cast<float>((phase - run_.phases(sample, 0)) / radiansPerTurn));
        }
        waves.traces.push_back(std::move(wave));
        differences.traces.push_back(std::move(difference));
    }
    wavePlot_->setContent(std::move(waves));
    differencePlot_->setContent(std::move(differences));

    headline_->setText(run_.isLocked        ? tr("Locked")
                       : run_.slipCount > 0 ? tr("Slipping")
                                            : tr("Drifting"));
    detail_->setText(run_.isLocked ? tr("The oscillators share one frequency.")
                                   : tr("Whole turns slipped: %1.").arg(run_.slipCount));
    if (settings.oscillatorCount == 2)
        detail_->setText(detail_->text() + ' ' +
                         tr("Without noise, two lock if the coupling exceeds the detuning."));
    playback_->setTimeRange(0, settings.duration, settings.duration / 10.0);
    playback_->startPlayback();
}

void CoupledView::showCurrentFrame()
{
    if (run_.phases.size() == 0)
        return;
    const Index sample =
        std::min<Index>(playback_->toTick(playback_->getTime()), run_.phases.rows() - 1);
    std::vector<float> ticks;
    for (const float phase : run_.phases.row(sample)) {
        const double lagTurns =
            -phase / radiansPerTurn; // the wheel shows the tick at which it rises
        ticks.push_back(
            static_cast<float>((lagTurns - std::floor(lagTurns)) * onn::ticksPerPeriod));
    }
    wheel_->setPhases(std::move(ticks), std::fmod(playback_->getTime(), 1) * onn::ticksPerPeriod);
    for (Plot* plot : {wavePlot_, differencePlot_})
        plot->setMarker(playback_->getTime());
}

} // namespace oscilab::gui
