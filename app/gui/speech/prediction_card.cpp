#include "app/gui/speech/prediction_card.h"

#include "app/gui/speech/stage_contents.h"
#include "widgets/controls.h"

namespace oscilab::gui {

PredictionCard::PredictionCard()
    : Card(QObject::tr("Answer")),
      prediction_(makeLabel(" ", "answer")),
      detail_(makeLabel({}, "caption")),
      transcript_(makeLabel()),
      differences_(makeLabel({}, "warning"))
{
    prediction_->setObjectName("answer");
    transcript_->setObjectName("transcript");
    differences_->setObjectName("differences");
    for (QLabel* label : {prediction_, detail_, transcript_, differences_}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        getBodyLayout()->addWidget(label);
    }
}

void PredictionCard::setWord(const speech::WordTrace* wordTrace)
{
    setRole(prediction_, wordTrace && wordTrace->word.sure ? "answer" : "no-answer");
    if (!wordTrace) {
        prediction_->setText(QObject::tr("no speech"));
        detail_->setText(QObject::tr("No word was found."));
        return;
    }
    const speech::RecognisedWord& word = wordTrace->word;
    prediction_->setText(formatPrediction(word));
    QString detail = QObject::tr("%1 % confident").arg(std::floor(100 * word.confidence));
    if (!word.sure)
        detail = QObject::tr("perhaps “%1”, %2").arg(toQString(word.label), detail);
    if (wordTrace->baselineLabel)
        detail += QObject::tr(" · with no reservoir: %1").arg(toQString(*wordTrace->baselineLabel));
    detail_->setText(detail);
}

void PredictionCard::setTranscript(const QStringList& words)
{
    transcript_->setText(words.join(" · "));
    transcript_->setVisible(words.size() > 1);
}

void PredictionCard::setDifferences(const QStringList& differences)
{
    differences_->setText(
        QObject::tr("The model was trained with %1.").arg(differences.join(", ")));
    differences_->setVisible(!differences.isEmpty());
}

} // namespace oscilab::gui
