#pragma once

#include "app/gui/shell/worker.h"
#include "core/io/table/table.h"

#include <QDialog>

#include <map>

class QLabel;
class QPushButton;
class QTableWidget;

namespace oscilab {
class Banner;
}

namespace oscilab::gui {

/// The first rows of a file.
struct PreviewTable {
    static constexpr std::size_t maxRowCount = 50;
    static constexpr std::size_t maxColumnCount = 100;

    std::vector<TableColumn> columns;
    std::vector<TextRow> rows;

    static PreviewTable fromReader(const TableReader& reader);
};

/// Shows the first rows of a file and what an import takes from it, with fields that correct the
/// import.
class ImportPreviewDialog : public QDialog {
    Q_OBJECT

public:
    /// The text of each edited field, by setting key.
    using FieldValues = std::map<std::string, std::string>;
    struct ImportResult {
        std::string summary;
        std::function<void()> apply; ///< called on the GUI thread if the user accepts
    };
    /// Both are called on a worker thread, and may throw an Error.
    struct Callbacks {
        std::function<PreviewTable(const FieldValues&)> readPreview;
        std::function<ImportResult(const FieldValues&)> importFile;
    };

    /// Has a field for each of `settings`, which are only read.
    ImportPreviewDialog(QWidget* parent, const Path& path, const Settings& settings,
                        Callbacks callbacks);

    bool isBusy() const { return worker_.isBusy(); }
    /// Waits for a running import, and stays open if it fails.
    void accept() override;

private:
    QWidget* makeField(const Setting& setting);
    void startImport();
    void showTable(const PreviewTable& table);

    Callbacks callbacks_;
    FieldValues values_;
    std::function<void()> applyImport_; ///< null unless the current values import without an error
    bool isAcceptPending_ = false;
    QTableWidget* table_;
    QLabel* summaryLabel_;
    Banner* banner_;
    QPushButton* importButton_;
    Worker worker_;
};

/// How a page imports a file into its `Config`, which has getSettings().
template <class Config>
struct ImportRequest {
    Path path;
    Config config;
    std::vector<std::string> keys; ///< the settings that the user can correct
    std::function<PreviewTable(const Config&)> readPreview;
    /// Reads the whole file, and returns what was taken.
    std::function<std::string(Config&)> importFile;
    std::function<void(const Config&)> onAccepted;
};

/// Opens a window-modal ImportPreviewDialog, and returns at once.
template <class Config>
void showImportPreview(QWidget* parent, ImportRequest<Config> request)
{
    using FieldValues = ImportPreviewDialog::FieldValues;
    Settings settings;
    for (const std::string& key : request.keys)
        settings.push_back(getSetting(request.config.getSettings(), key));
    const auto makeConfig = [initialConfig = request.config](const FieldValues& values) {
        Config config = initialConfig;
        for (const auto& [key, text] : values)
            getSetting(config.getSettings(), key).parseValue(text);
        return config;
    };
    auto* dialog = new ImportPreviewDialog(
        parent, request.path, settings,
        {[=](const FieldValues& values) { return request.readPreview(makeConfig(values)); },
         [=](const FieldValues& values) {
             Config config = makeConfig(values);
             std::string summary = request.importFile(config);
             return ImportPreviewDialog::ImportResult{
                 std::move(summary),
                 [config, onAccepted = request.onAccepted] { onAccepted(config); }};
         }});
    dialog->open();
}

/// The file dialog's filter for the formats of TableReader.
QString getTableFileFilter();

} // namespace oscilab::gui
